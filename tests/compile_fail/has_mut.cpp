// expect: weft: a filter, .* is not a component
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) { static_cast<void>(world.has<weft::Mut<Position>>({})); }
