// expect: weft: fetch only reads
#include <weft/compose.hpp>

struct Position {
  float x = 0;
};

auto mistake = weft::fetch<Position&>();
