// expect: weft: on_match must be one public function
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};
template <>
struct weft::Traits<Position> {
  static void on_match(auto) {}
};

void mistake(weft::World& world) { world.spawn(Position{}); }
