// expect: weft: run takes a composed query that ends in write
#include <weft/compose.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) { weft::fetch<Position>().run(world); }
