// expect: weft: sort orders table rows
#include <weft/weft.hpp>

struct Stunned {
  int ticks = 0;
};

template <>
struct weft::Traits<Stunned> {
  static constexpr auto storage = weft::Storage::sparse;
};

void mistake(weft::World& world) {
  world.sort<Stunned>([](const Stunned& stunned) { return stunned.ticks; });
}
