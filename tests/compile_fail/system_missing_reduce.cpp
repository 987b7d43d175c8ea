// expect: weft: an each that returns a value needs a reduce
// expect: Broken
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Broken {
  float each(const Position& position) const { return position.x; }
};

void mistake(weft::World& world) { weft::Schedule<Broken>().run(world); }
