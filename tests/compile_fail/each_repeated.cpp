// expect: weft: a component appears twice
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  world.each([](Position&, const Position&) {});
}
