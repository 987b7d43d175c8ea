// expect: weft: a number here would become a component of its own
#include <weft/weft.hpp>

struct Health {
  int hp = 0;
};

void mistake(weft::World& world) { world.add<Health>(world.spawn(), 10); }
