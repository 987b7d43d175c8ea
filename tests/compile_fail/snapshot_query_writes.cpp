// expect: weft: a query of a Snapshot or a const World can only read
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) { static_cast<void>(world.snapshot().query<Position&>()); }
