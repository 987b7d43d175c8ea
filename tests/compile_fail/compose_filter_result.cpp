// expect: weft: filter takes a function
#include <weft/compose.hpp>

struct Position {
  float x = 0;
};

auto mistake = weft::fetch<Position>().filter([](Position position) { return position; });
