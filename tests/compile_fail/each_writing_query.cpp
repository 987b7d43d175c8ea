// expect: weft: a Query parameter of an each must only read
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Velocity {
  float x = 0;
};

void mistake(weft::World& world) {
  world.each([](Position&, weft::Query<Velocity&>) {});
}
