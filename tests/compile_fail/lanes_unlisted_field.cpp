// expect: weft: Storage::lanes needs a plain struct
#include <weft/weft.hpp>

struct Spot {
  float x = 0, y = 0;
};
WEFT_REFLECT(Spot, x);

template <>
struct weft::Traits<Spot> {
  static constexpr auto storage = weft::Storage::lanes;
};

void mistake(weft::World& world) { world.spawn(Spot{}); }
