// expect: weft: a system's every, budget .* give a field another name
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};
struct Move {
  int budget = 2;
  void each(Position&) const {}
};

void mistake(weft::World& world) { weft::Schedule<Move>().run(world); }
