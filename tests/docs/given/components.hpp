// For the pages that use these and do not define them.
#pragma once

#include "world.hpp"

struct Position {
  float x = 0, y = 0;
};
struct Velocity {
  float x = 0, y = 0;
};
struct Health {
  int hp = 0;
};
