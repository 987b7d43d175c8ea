// expect: weft: `storage` belongs in a specialisation of weft::Traits
#include <weft/weft.hpp>

struct Stunned {
  static constexpr auto storage = weft::Storage::sparse;
};

void mistake(weft::World& world) { world.spawn(Stunned{}); }
