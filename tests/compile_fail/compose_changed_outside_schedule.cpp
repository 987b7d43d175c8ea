// expect: weft: a composed query that fetches Added, Changed
#include <weft/compose.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  weft::fetch<weft::Changed<Position>>().each(world, [] {});
}
