// expect: weft: When takes a value of an enum type
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Move {
  void each(Position&) const {}
};

void mistake(weft::World& world) { weft::Schedule<weft::When<1, Move>>().run(world); }
