// expect: weft: the transaction may not read this type
// expect: MissingPermission<(weft::)?Read<Position> ?>
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

float mistake(weft::Access<> access, weft::Entity e) { return access.get<Position>(e).x; }
