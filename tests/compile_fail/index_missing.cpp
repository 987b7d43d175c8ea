// expect: weft: only an indexed component can be looked up
#include <weft/weft.hpp>

weft::Entity mistake(weft::World& world) { return world.entity_with(std::string("ship")); }
