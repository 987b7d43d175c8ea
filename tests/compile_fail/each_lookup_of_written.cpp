// expect: weft: .* must be copyable and versioned
#include <weft/weft.hpp>

struct Socket {
  int descriptor = 0;
};

template <>
struct weft::Traits<Socket> {
  static constexpr auto storage = weft::Storage::unversioned;
};

void mistake(weft::World& world) {
  world.each([](Socket&, weft::Lookup<Socket>) {});
}
