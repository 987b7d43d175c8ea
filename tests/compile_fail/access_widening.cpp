// expect: deleted
// expect: MissingPermission<(weft::)?Write<Position> ?>
#include <weft/weft.hpp>

struct Position;

weft::Access<weft::Write<Position>> mistake(weft::Access<weft::Read<Position>> access) {
  return access;
}
