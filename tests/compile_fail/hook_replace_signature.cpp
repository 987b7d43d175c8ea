// expect: weft: on_replace takes a function of
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  world.on_replace([](const Position&) {});
}
