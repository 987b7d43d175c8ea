// expect: weft: the reduce of a const each .* make it const
// expect: Broken
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Broken {
  int each(const Position&) const { return 1; }
  int reduce(int a, int b) { return a + b; }
};

void mistake(weft::World& world) { weft::Schedule<Broken>().run(world); }
