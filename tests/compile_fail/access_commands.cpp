// expect: weft: this needs FullAccess
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::Access<weft::Write<Position>> access) {
  access.each([](weft::Commands&) {});
}
