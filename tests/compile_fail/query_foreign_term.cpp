// expect: weft: .* not among the query's terms
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Velocity {
  float x = 0;
};

void mistake(weft::World& world) {
  world.query<const Position&>().each([](const Velocity&) {});
}
