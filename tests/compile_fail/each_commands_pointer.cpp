// expect: weft: .* take a parameter by value or by reference
#include <weft/weft.hpp>

void mistake(weft::World& world) {
  world.each([](weft::Commands*) {});
}
