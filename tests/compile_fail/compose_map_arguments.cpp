// expect: weft: map takes a function
#include <weft/compose.hpp>

struct Position {
  float x = 0;
};

auto mistake = weft::fetch<Position>().map([](Position& position) { return position.x; });
