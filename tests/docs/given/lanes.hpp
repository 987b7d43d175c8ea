#pragma once

#include "world.hpp"

struct Velocity {
  float x = 0, y = 0;
};
