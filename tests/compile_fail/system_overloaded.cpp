// expect: weft: a system's start must be one public function
// expect: Broken
#include <weft/weft.hpp>

struct Broken {
  void start() {}
  void start(weft::Tick) {}
};

void mistake(weft::World& world) { weft::Schedule<Broken>().run(world); }
