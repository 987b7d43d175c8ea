// expect: weft: .* work only as parameters of a system
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  world.each([](const Position&, weft::Changed<Position>) {});
}
