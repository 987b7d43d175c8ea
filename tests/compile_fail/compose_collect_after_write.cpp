// expect: weft: a composed query that ends in write gives no values
#include <weft/compose.hpp>

struct Position {
  float x = 0;
};

auto mistake(weft::World& world) {
  return weft::fetch<Position>().write<Position>().collect(world);
}
