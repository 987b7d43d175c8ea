#pragma once

#include <weft/persist.hpp>

#include "world.hpp"

struct Velocity {
  float x = 0, y = 0;
};
WEFT_REFLECT(Velocity, x, y);
struct Heat {
  double celsius = 0;
};
struct Key {
  int code = 0;
};

extern weft::Snapshot mine, theirs;

int read_key();
