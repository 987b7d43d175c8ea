// expect: weft: write ends a composed query; zip first
#include <weft/compose.hpp>

struct Position {
  float x = 0;
};

auto mistake = weft::zip(weft::fetch<Position>().write<Position>(), weft::fetch<Position>());
