// expect: weft: the transaction may not write this type
// expect: MissingPermission<(weft::)?Write<Position> ?>
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::Access<weft::Read<Position>> access, weft::Entity e) {
  access.set(e, Position{});
}
