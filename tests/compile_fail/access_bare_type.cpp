// expect: weft: a permission is Read
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::SharedWorld& shared) { auto tx = shared.begin<Position>(); }
