// expect: weft: write needs one value for each component
#include <weft/compose.hpp>

struct Position {
  float x = 0;
};

auto mistake = weft::fetch<weft::Entity>().write<Position>();
