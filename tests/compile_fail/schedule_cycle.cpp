// expect: weft: the systems named in Cycle
// expect: Cycle<(Egg, Hen|Hen, Egg)>
#include <weft/weft.hpp>

struct Hen;

struct Egg {
  using After = weft::Systems<Hen>;
  void start() {}
};

struct Hen {
  using After = weft::Systems<Egg>;
  void start() {}
};

struct Farmer {
  using After = weft::Systems<Egg>;
  void start() {}
};

void mistake(weft::World& world) { weft::Schedule<Farmer, Egg, Hen>().run(world); }
