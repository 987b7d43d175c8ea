// expect: weft: a system's order is a public
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};
struct Move {
  using after = weft::Systems<>;
  void each(Position&) const {}
};

void mistake(weft::World& world) { weft::Schedule<Move>().run(world); }
