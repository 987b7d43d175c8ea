// expect: weft: each_page needs contiguous rows
#include <span>
#include <weft/weft.hpp>

struct Stunned {
  int ticks = 0;
};

template <>
struct weft::Traits<Stunned> {
  static constexpr auto storage = weft::Storage::sparse;
};

void mistake(weft::World& world) {
  world.query<Stunned&>().each_page([](std::span<Stunned>) {});
}
