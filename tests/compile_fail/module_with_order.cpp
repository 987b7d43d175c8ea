// expect: weft: a module only groups systems
#include <weft/weft.hpp>

struct Read {
  void start() {}
};
struct Move {
  void start() {}
};
struct Physics : weft::Module<Move> {
  using After = weft::Systems<Read>;
};

void mistake(weft::World& world) { weft::Schedule<Physics, Read>().run(world); }
