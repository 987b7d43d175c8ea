// expect: weft: a reflected field must be
#include <weft/weft.hpp>

struct Sprite {
  const char* file = nullptr;
};
WEFT_REFLECT(Sprite, file);

void mistake(weft::World& world) { world.spawn(Sprite{}); }
