#pragma once

#include <weft/grid.hpp>

#include "world.hpp"

struct Position {
  float x = 0, y = 0;
};
struct Vector {
  float x = 0, y = 0;
  [[nodiscard]] float squared() const;
  Vector operator+(Vector other) const;
  Vector operator*(float factor) const;
};
struct Velocity : Vector {};
struct Bird {};
struct Body {
  using Effect = Vector;
  static Body apply(const Body& body, std::span<const Vector> pushes);
};
struct Balls {
  static constexpr float cell_size = 1;
  static weft::Located<2> locate(const Position& position);
};
struct Collide {
  void each(Position& position) const;
};
struct Move {
  void each(Position& position) const;
};
using HawkGrid = weft::Grid<Balls>;
using BirdGrid = weft::Grid<Balls>;

inline constexpr float bird_sight = 4;
inline constexpr int ticks_between_sorts = 16;
extern float alarm_distance, push, dx, dy;
extern Position p;
extern weft::Res<const HawkGrid> hawks;
extern weft::Effects<Body> bodies;
extern weft::Entity self;
extern HawkGrid::Entry other;

Vector offset_to(const HawkGrid::Entry& entry, const Position& from);
