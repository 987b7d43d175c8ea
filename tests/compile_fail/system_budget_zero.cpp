// expect: weft: a system's budget must be at least 1
// expect: Broken
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Broken {
  static constexpr std::size_t budget = 0;
  void each(Position&) const {}
};

void mistake(weft::World& world) { weft::Schedule<Broken>().run(world); }
