// expect: weft: .* has no default constructor
#include <weft/weft.hpp>

struct Mass {
  explicit Mass(float value) : kilograms(value) {}
  float kilograms;
};

void mistake(weft::World& world) { world.add<Mass>(world.spawn()); }
