// expect: weft: the transaction may not write this type
// expect: MissingPermission<(weft::)?Write<Position> ?>
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};
template <>
struct weft::Traits<Position> {
  static constexpr auto storage = weft::Storage::unversioned;
};

float mistake(weft::Access<weft::Read<Position>> access, weft::Entity e) {
  return access.get<Position>(e).x;
}
