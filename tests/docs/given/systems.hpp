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
