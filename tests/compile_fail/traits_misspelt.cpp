// expect: weft: the members of Traits are spelled
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};
template <>
struct weft::Traits<Position> {
  static constexpr auto Storage = weft::Storage::sparse;
};

void mistake(weft::World& world) { world.spawn(Position{}); }
