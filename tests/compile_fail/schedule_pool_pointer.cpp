// expect: weft: pass the executor by reference
#include <weft/weft.hpp>

void mistake(weft::World& world, weft::ThreadPool& pool) {
  weft::DynamicSchedule().run(world, &pool);
}
