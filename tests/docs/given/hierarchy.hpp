#pragma once

#include "world.hpp"

struct Local {};
struct Global {
  explicit Global(const Local& local);
  Global operator*(const Local& local) const;
};
struct Mood {
  float joy = 0;
};

extern weft::Entity wheel, car, ann, bob, station;

void paint(weft::Entity part);
void greet(weft::Entity target, float much);
void refuel(weft::Entity docked);
void explode(weft::Entity entity);
