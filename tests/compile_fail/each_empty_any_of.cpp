// expect: weft: AnyOf needs at least one component
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  world.each([](Position&, weft::AnyOf<>) {});
}
