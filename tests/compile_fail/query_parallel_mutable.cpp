// expect: weft: a function that may run on any thread cannot be mutable
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world, weft::Executor& executor) {
  world.query<Position&>().each(executor, [count = 0](Position&) mutable { ++count; });
}
