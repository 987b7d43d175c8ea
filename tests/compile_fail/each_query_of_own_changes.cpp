// expect: weft: an each cannot write a component and also take a Query of its Changed
#include <weft/weft.hpp>

struct Health {
  int hp = 0;
};

struct Heal {
  void each(Health&, weft::Query<const Health&, weft::Changed<Health>>) const {}
};

void mistake(weft::World& world) { weft::Schedule<Heal>().run(world); }
