// expect: weft: a component type is repeated
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) { world.spawn(Position{}, Position{}); }
