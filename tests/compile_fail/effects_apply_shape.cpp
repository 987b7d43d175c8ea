// expect: weft: Effects<T> needs
#include <weft/weft.hpp>

struct Health {
  using Effect = int;
  static void apply(Health& health, int hit);
};
struct Attack {
  void each(weft::Effects<Health>) const {}
};

void mistake(weft::World& world) { weft::Schedule<Attack>().run(world); }
