#pragma once

#include <weft/mods.hpp>

#include "components.hpp"

WEFT_REFLECT(Position, x, y);
WEFT_REFLECT(Velocity, x, y);
WEFT_REFLECT(Health, hp);
struct Steer {
  void each(Position& position) const;
};
struct Move {
  void each(Position& position) const;
};
