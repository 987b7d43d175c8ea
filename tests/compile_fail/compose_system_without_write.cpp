// expect: weft: AsSystem takes a composed query that ends in write
#include <weft/compose.hpp>

struct Position {
  float x = 0;
};

constexpr auto positions = weft::fetch<Position>();

weft::AsSystem<positions> mistake;
