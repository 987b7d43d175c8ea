// expect: weft: WEFT_REFLECT lists a name twice
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};
WEFT_REFLECT(Position, x, x);

void mistake(weft::World& world) { world.spawn(Position{}); }
