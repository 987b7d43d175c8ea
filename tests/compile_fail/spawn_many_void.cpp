// expect: weft: spawn_many's function must return a component
#include <weft/weft.hpp>

void mistake(weft::World& world) {
  world.spawn_many(3, [](std::size_t) {});
}
