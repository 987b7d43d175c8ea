// expect: weft: a component in lanes has no address
#include <weft/weft.hpp>

struct Spot {
  float x = 0, y = 0;
};
WEFT_REFLECT(Spot, x, y);

template <>
struct weft::Traits<Spot> {
  static constexpr auto storage = weft::Storage::lanes;
};

void mistake(weft::World& world, weft::Entity entity) { world.get<Spot>(entity).x = 1; }
