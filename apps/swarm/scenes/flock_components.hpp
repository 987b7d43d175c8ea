#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <weft/weft.hpp>

namespace swarm::flock {

/// Lengths are such that there is one creature to a unit of area, and times are in ticks.
struct Vector {
  float x = 0, y = 0;

  friend Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y}; }
  friend Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y}; }
  friend Vector operator*(Vector a, float factor) { return {a.x * factor, a.y * factor}; }

  [[nodiscard]] float squared() const { return x * x + y * y; }
  /// In the same direction. Zero stays zero.
  [[nodiscard]] Vector with_length(float length) const {
    return *this * (length / std::sqrt(squared() + 1e-12F));
  }
};

struct Position : Vector {};
WEFT_REFLECT(Position, x, y);
struct Velocity : Vector {};
WEFT_REFLECT(Velocity, x, y);

struct Bite {
  int damage = 0;
};
WEFT_REFLECT(Bite, damage);

struct Bird {
  int health = 100;

  using Effect = Bite;
  static Bird apply(const Bird& before, std::span<const Bite> bites) {
    Bird bird = before;
    for (const Bite bite : bites) {
      bird.health -= bite.damage;
    }
    return bird;
  }
};
WEFT_REFLECT(Bird, health);

struct Hawk {
  /// One is spent each tick.
  int energy = 600;
  /// Ticks until it hunts again.
  int rest = 0;
};
WEFT_REFLECT(Hawk, energy, rest);

/// A resource: the field, and how many it can feed.
struct Habitat {
  float width = 0, height = 0;
  std::uint32_t birds = 0, hawks = 0;
};
WEFT_REFLECT(Habitat, width, height, birds, hawks);

/// A resource: who was alive at the start of the tick.
struct Census {
  std::uint32_t birds = 0, hawks = 0;
};
WEFT_REFLECT(Census, birds, hawks);

inline constexpr float bird_speed = 0.12F;
inline constexpr float hawk_speed = 0.19F;
inline constexpr int ticks_between_sorts = 32;

}  // namespace swarm::flock
