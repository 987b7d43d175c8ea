#pragma once

#include <weft/mods.hpp>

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
WEFT_REFLECT(Position, x, y);
WEFT_REFLECT(Velocity, x, y);
WEFT_REFLECT(Health, hp);
struct Steer {
  void each(Position& position) const;
};
struct Move {
  void each(Position& position) const;
};
