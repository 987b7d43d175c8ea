// The data and the arithmetic that every side shares, so that only the libraries differ.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace bench {

struct Position {
  float x = 0, y = 0, z = 0;
};
struct Velocity {
  float x = 0, y = 0, z = 0;
};
struct Acceleration {
  float x = 0, y = 0, z = 0;
};
struct Health {
  int hp = 0, max = 0;
};
struct Damage {
  int attack = 0, defence = 0;
};
struct Age {
  float seconds = 0;
};
struct Trail {
  std::vector<std::uint32_t> marks;
};

/// In the fragmented world, entity `i` has `Tag<Bit>` for each bit set in `i`.
template <std::size_t Bit>
struct Tag {};
inline constexpr std::size_t tag_count = 10;
inline constexpr std::size_t fragment_count = std::size_t{1} << tag_count;

constexpr bool has_tag(std::size_t i, std::size_t bit) { return ((i >> bit) & 1U) != 0; }

// The frame world: sixteen sets of components.
constexpr bool has_acceleration(std::size_t i) { return i % 2 != 0; }
constexpr bool has_health(std::size_t i) { return i % 3 != 0; }
constexpr bool has_damage(std::size_t i) { return i % 7 != 0; }
constexpr bool has_age(std::size_t i) { return i % 5 != 0; }

// Starting values are cheap to make, so that the spawn rows measure spawning.
constexpr int low_bits(std::size_t i, unsigned count) {
  return static_cast<int>(i & ((std::size_t{1} << count) - 1));
}
constexpr Position position_of(std::size_t i) {
  return {static_cast<float>(low_bits(i, 24)), static_cast<float>(low_bits(i, 6)), 1};
}
constexpr Velocity velocity_of(std::size_t i) {
  return {1, static_cast<float>(low_bits(i, 4) - 8), 2};
}
constexpr Health health_of(std::size_t i) { return {1 + low_bits(i, 6), 100}; }
constexpr Damage damage_of(std::size_t i) { return {low_bits(i, 3), low_bits(i >> 3U, 2)}; }
inline Trail trail_of(std::size_t i) {
  return {std::vector<std::uint32_t>(8, static_cast<std::uint32_t>(i))};
}

/// The indices below `count` in one fixed random order.
std::vector<std::size_t> shuffled_indices(std::size_t count);

/// `values` in the order of `shuffled_indices`.
template <class T>
std::vector<T> shuffled(const std::vector<T>& values) {
  std::vector<T> result;
  result.reserve(values.size());
  for (const std::size_t i : shuffled_indices(values.size())) {
    result.push_back(values[i]);
  }
  return result;
}

/// How many entities the destroy row spares, so that its checksum has something to compare.
inline constexpr std::size_t survivor_count = 1000;

/// How many snapshots the history row keeps.
inline constexpr std::size_t history_length = 8;

/// What the read rows add up for each entity.
inline std::uint64_t read_value(const Position& position) {
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(position.x));
}

inline constexpr float time_step = 1.0F / 60;

/// No component is zero: drag would then shrink that velocity into slow subnormal numbers.
inline constexpr Acceleration gravity{0.5F, -9.81F, 0.25F};

// The seven systems of a frame, in order.

struct ApplyForces {
  void each(Acceleration& a, const Velocity& v) const {
    a.x = gravity.x - 0.1F * v.x;
    a.y = gravity.y - 0.1F * v.y;
    a.z = gravity.z - 0.1F * v.z;
  }
};

struct Accelerate {
  void each(Velocity& v, const Acceleration& a) const {
    v.x += a.x * time_step;
    v.y += a.y * time_step;
    v.z += a.z * time_step;
  }
};

struct Move {
  void each(Position& p, const Velocity& v) const {
    p.x += v.x * time_step;
    p.y += v.y * time_step;
    p.z += v.z * time_step;
  }
};

struct Bounce {
  void each(Position& p, Velocity& v) const {
    if (p.y < 0) {
      p.y = -p.y;
      v.y = -v.y;
    }
  }
};

struct TakeDamage {
  void each(Health& health, const Damage& damage) const {
    health.hp -= std::max(0, damage.attack - damage.defence);
  }
};

struct Revive {
  void each(Health& health) const {
    if (health.hp <= 0) {
      health.hp = health.max;
    }
  }
};

struct GrowOlder {
  void each(Age& age) const { age.seconds += time_step; }
};

}  // namespace bench
