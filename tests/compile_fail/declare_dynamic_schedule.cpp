// expect: weft: a DynamicSchedule's type does not list its systems
#include <weft/weft.hpp>

void mistake(weft::World& world) { world.declare<weft::DynamicSchedule>(); }
