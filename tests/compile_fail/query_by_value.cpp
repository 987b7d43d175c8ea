// expect: weft: a component is taken by value
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  world.query<Position>().each([](Position&) {});
}
