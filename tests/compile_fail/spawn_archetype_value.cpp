// expect: weft: an archetype is not a value
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Velocity {
  float x = 0;
};

struct Ship : weft::Archetype<Position, Velocity> {};

void mistake(weft::World& world) { world.spawn(Ship{}); }
