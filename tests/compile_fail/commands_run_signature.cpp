// expect: weft: Commands::run takes a function of World&
// more errors follow with: gcc clang
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  world.each([](const Position&, weft::Commands& commands) { commands.run([] {}); });
}
