// expect: weft: .* take a system or module of this schedule
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Move {
  void each(Position&) const {}
};

struct Draw {
  void each(const Position&) const {}
};

void mistake(weft::World& world) { weft::Schedule<Move>().disable<Draw>(world); }
