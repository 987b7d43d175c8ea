#pragma once

#include "components.hpp"

struct Key {};
struct Score {
  int points = 0;
};
struct Target {
  weft::Entity entity;
};
struct Bounce {
  void each(Position& position) const;
};
struct ReadInput {
  void each(Position& position) const;
};
