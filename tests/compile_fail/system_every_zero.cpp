// expect: weft: a system's every must be at least 1
// expect: Broken
#include <weft/weft.hpp>

struct Broken {
  static constexpr int every = 0;
  void start() {}
};

void mistake(weft::World& world) { weft::Schedule<Broken>().run(world); }
