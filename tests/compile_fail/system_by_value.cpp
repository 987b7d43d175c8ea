// expect: weft: a component is taken by value
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Broken {
  void each(Position) const {}
};

void mistake(weft::World& world) { weft::Schedule<Broken>().run(world); }
