// expect: weft: take Commands& once
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  world.each([](const Position&, weft::Commands&, weft::Commands&) {});
}
