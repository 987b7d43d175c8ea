// expect: weft: on_construct takes a function whose first
#include <weft/weft.hpp>

struct Recipe {};

void mistake(weft::World& world) {
  world.on_construct([](weft::Entity, const Recipe&) {});
}
