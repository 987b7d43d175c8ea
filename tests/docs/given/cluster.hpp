#pragma once

#include "world.hpp"

struct Position {
  float x = 0, y = 0;
};
struct Velocity {
  float x = 0, y = 0;
};
struct Bird {};
WEFT_REFLECT(Position, x, y);
WEFT_REFLECT(Velocity, x, y);
WEFT_REFLECT(Bird);

void populate(weft::World& world);
