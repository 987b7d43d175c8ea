// expect: weft: a pass over a Snapshot or a const World can only read
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  world.snapshot().each([](Position&) {});
}
