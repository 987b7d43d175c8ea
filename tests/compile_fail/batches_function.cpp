// expect: weft: the function of each_batch takes a std::span
#include <weft/batches.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  weft::each_batch(world.query<const Position&>(), [](std::span<Position>) {});
}
