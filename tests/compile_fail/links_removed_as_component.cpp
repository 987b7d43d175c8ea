// expect: weft: Targets and Sources are not components
#include <weft/weft.hpp>

struct Likes {};

void mistake(weft::World& world, weft::Entity entity) {
  world.remove<weft::Targets<Likes>>(entity);
}
