// expect: weft: Effects<T> needs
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
