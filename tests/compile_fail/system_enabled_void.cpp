// expect: weft: a system's enabled must return bool
// expect: Broken
#include <weft/weft.hpp>

struct Broken {
  void enabled() const {}
  void start() {}
};

void mistake(weft::World& world) { weft::Schedule<Broken>().run(world); }
