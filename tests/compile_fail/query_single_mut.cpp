// expect: weft: a Mut lasts only as long as its pass
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) { static_cast<void>(world.query<weft::Mut<Position>>().single()); }
