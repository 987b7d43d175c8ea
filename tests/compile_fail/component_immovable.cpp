// expect: weft: .* must be move-constructible
#include <weft/weft.hpp>

struct Pinned {
  Pinned() = default;
  Pinned(Pinned&&) = delete;
  int value = 0;
};

void mistake(weft::World& world) { world.emplace<Pinned>(world.spawn()); }
