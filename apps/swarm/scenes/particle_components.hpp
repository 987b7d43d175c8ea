#pragma once

#include <cstdint>

namespace swarm::particles {

/// In metres; y is up, and the ground is at zero.
struct Position {
  float x = 0, y = 0, z = 0;
};
struct Velocity {
  float x = 0, y = 0, z = 0;
};
struct Acceleration {
  float x = 0, y = 0, z = 0;
};

/// A spark with both of these twinkles: damage dims it, and it flares when its health is restored.
struct Health {
  int hp = 0, max = 0;
};
struct Damage {
  int attack = 0, defence = 0;
};

struct Age {
  float seconds = 0;
};

/// What a spark is given at birth.
struct Origin {
  /// Decides everything about the spark that replaces this one.
  std::uint64_t successor_seed = 0;
  float lifetime = 0;
  std::uint32_t fountain = 0;
};

/// A resource: how far the nozzles have turned, in whole turns.
struct Rotation {
  float turns = 0;
};

inline constexpr float time_step = 1.0F / 60;
inline constexpr float gravity = -9.81F;
inline constexpr float drag = 0.1F;
inline constexpr float restitution = 0.42F;
inline constexpr float turns_a_second = 0.11F;

}  // namespace swarm::particles
