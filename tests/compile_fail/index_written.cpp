// expect: weft: an indexed component cannot change in place
#include <weft/weft.hpp>

void mistake(weft::World& world) {
  world.each([](weft::Name& name) { name.text = "x"; });
}
