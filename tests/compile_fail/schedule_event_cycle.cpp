// expect: weft: the systems named in Cycle
// expect: Cycle<(Attack, Defend|Defend, Attack)>
#include <weft/weft.hpp>

struct Hit {
  int damage = 0;
};

struct Attack {
  void start(weft::Out<Hit>) {}
};

struct Defend {
  using Before = weft::Systems<Attack>;
  void start(weft::In<Hit>) {}
};

void mistake(weft::World& world) { weft::Schedule<Attack, Defend>().run(world); }
