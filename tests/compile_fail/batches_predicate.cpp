// expect: weft: the predicate of each_batch
#include <weft/batches.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  weft::each_batch(world.query<Position&>(), [](Position&) { return true; }, [](auto) {});
}
