// expect: weft: a system's every, .* must be public and static
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};
class Move {
  static constexpr int every = 2;

 public:
  void each(Position&) const {}
};

void mistake(weft::World& world) { weft::Schedule<Move>().run(world); }
