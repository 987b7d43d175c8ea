// expect: weft: each_batch copies values
#include <weft/batches.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  weft::each_batch(world.query<Position*>(), [](auto) {});
}
