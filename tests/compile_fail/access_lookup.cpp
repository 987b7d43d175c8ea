// expect: weft: the transaction may not read this type
// expect: MissingPermission<(weft::)?Read<Position> ?>
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::Access<> access) {
  access.each([](weft::Query<weft::Lookup<Position>>) {});
}
