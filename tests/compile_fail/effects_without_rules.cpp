// expect: weft: Effects<T> needs
// more errors follow with: gcc clang
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Velocity {
  float x = 0;
};

struct Broken {
  void each(const Position&, weft::Effects<Velocity>) const {}
};

void mistake(weft::World& world) { weft::Schedule<Broken>().run(world); }
