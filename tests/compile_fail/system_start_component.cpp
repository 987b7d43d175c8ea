// expect: weft: only a system's each sees rows
// expect: Broken
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Broken {
  void start(Position&) {}
};

void mistake(weft::World& world) { weft::Schedule<Broken>().run(world); }
