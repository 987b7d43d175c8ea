// expect: weft: a const each may run on any thread, so it cannot take Res<T>
// expect: Broken
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Gravity {
  float y = 0;
};

struct Broken {
  void each(Position&, weft::Res<Gravity>) const {}
};

void mistake(weft::World& world) { weft::Schedule<Broken>().run(world); }
