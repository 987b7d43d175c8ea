// expect: weft: .* cannot be overloaded or have auto parameters
#include <weft/weft.hpp>

void mistake(weft::World& world) {
  world.each([](auto&) {});
}
