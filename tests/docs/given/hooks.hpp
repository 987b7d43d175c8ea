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
struct Mesh {};
struct Bounds {
  Position centre;
};
struct Renderer {
  void forget(weft::Entity entity);
};

extern Renderer renderer;
extern weft::Snapshot before, after;

void log(int damage);
void redraw(weft::Entity entity);
void send(weft::Entity entity, const Position& position);
