#pragma once

#include "world.hpp"

enum Side { left, right };
struct Steer {
  Side side;
};

extern weft::History history;
