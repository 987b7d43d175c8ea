// expect: weft: a batch holds from 1 to 1024 rows
#include <weft/batches.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  weft::each_batch<0>(world.query<Position&>(), [](auto) {});
}
