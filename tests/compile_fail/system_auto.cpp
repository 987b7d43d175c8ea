// expect: weft: a system's each must be one public function
// expect: Broken
#include <weft/weft.hpp>

struct Broken {
  void each(auto&) const {}
};

void mistake(weft::World& world) { weft::Schedule<Broken>().run(world); }
