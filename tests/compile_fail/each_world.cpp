// expect: weft: an each or a hook cannot take World& or Executor&
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  world.each([](Position&, weft::World&) {});
}
