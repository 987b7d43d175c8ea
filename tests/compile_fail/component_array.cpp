// expect: weft: .* must be a plain type
#include <weft/weft.hpp>

void mistake(weft::World& world) { static_cast<void>(world.find_resource<int[3]>()); }
