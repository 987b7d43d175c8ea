// expect: weft: making or removing a link runs no hook
#include <weft/weft.hpp>

struct Likes {};

void mistake(weft::World& world) {
  world.on_match([](weft::Targets<Likes>) {});
}
