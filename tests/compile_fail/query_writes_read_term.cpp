// expect: weft: .* writes one that the query only reads
#include <weft/weft.hpp>

struct Position {
  float x = 0;
};

void mistake(weft::World& world) {
  world.query<const Position&>().each([](Position&) {});
}
