// expect: weft: a pass that may run on any thread cannot write a resource
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

struct Gravity {
  float y = 0;
};

void mistake(weft::World& world, weft::Executor& executor) {
  world.query<Position&>().each(executor, [](Position&, weft::Res<Gravity>) {});
}
