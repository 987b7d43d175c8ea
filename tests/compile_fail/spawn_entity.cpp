// expect: weft: Entity is not a component
#include <weft/weft.hpp>

void mistake(weft::World& world) { world.spawn(weft::Entity{}); }
