// expect: weft: run takes a function of World&
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  world.each([](const Position&, weft::Commands& commands) { commands.run([] {}); });
}
