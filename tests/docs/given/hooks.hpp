#pragma once

#include "components.hpp"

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
