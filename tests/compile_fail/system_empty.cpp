// expect: weft: this type is not a system
// expect: Broken
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Broken {
  void update(Position&) const {}
};

void mistake(weft::World& world) { weft::Schedule<Broken>().run(world); }
