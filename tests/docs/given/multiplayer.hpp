#pragma once

#include <weft/net.hpp>

#include "world.hpp"

struct Position {
  float x = 0, y = 0;
};
struct Ship {};
struct Spawner {};
struct Weather {};
struct Steer {};
struct Splash {};
WEFT_REFLECT(Position, x, y);
WEFT_REFLECT(Ship);
WEFT_REFLECT(Spawner);
WEFT_REFLECT(Weather);
WEFT_REFLECT(Steer);
WEFT_REFLECT(Splash);
struct Stick;

extern weft::Universe universe;
extern std::map<weft::PeerId, Position> eyes;

bool near(const Position& a, const Position& b);
Stick read_stick();
void show(const std::string& text);
