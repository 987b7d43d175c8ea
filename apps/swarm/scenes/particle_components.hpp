#pragma once

#include <cstdint>
#include <weft/weft.hpp>

namespace swarm::particles {

/// In metres; y is up, and the ground is at zero.
struct Position {
  float x = 0, y = 0, z = 0;
};
WEFT_REFLECT(Position, x, y, z);
struct Velocity {
  float x = 0, y = 0, z = 0;
};
WEFT_REFLECT(Velocity, x, y, z);
struct Acceleration {
  float x = 0, y = 0, z = 0;
};
WEFT_REFLECT(Acceleration, x, y, z);

/// A spark with both of these twinkles: damage dims it, and it flares when its health is restored.
struct Health {
  int hp = 0, max = 0;
};
WEFT_REFLECT(Health, hp, max);
struct Damage {
  int attack = 0, defence = 0;
};
WEFT_REFLECT(Damage, attack, defence);

struct Age {
  float seconds = 0;
};
WEFT_REFLECT(Age, seconds);

/// What a spark is given at birth.
struct Origin {
  /// Decides everything about the spark that replaces this one.
  std::uint64_t successor_seed = 0;
  float lifetime = 0;
  std::uint32_t fountain = 0;
};
WEFT_REFLECT(Origin, successor_seed, lifetime, fountain);

/// A resource: how far the nozzles have turned, in whole turns.
struct Rotation {
  float turns = 0;
};
WEFT_REFLECT(Rotation, turns);

inline constexpr float time_step = 1.0F / 60;
inline constexpr float gravity = -9.81F;
inline constexpr float drag = 0.1F;
inline constexpr float restitution = 0.42F;
inline constexpr float turns_a_second = 0.11F;

}  // namespace swarm::particles
