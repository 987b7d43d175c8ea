// Where sparks come from: a crown of turning jets, inside a ring of swaying ones.
#pragma once

#include <cstdint>

#include "scenes/particle_components.hpp"

namespace swarm::particles {

/// `Origin::fountain` is one of the ring, numbered from zero, or one of the two after them.
inline constexpr std::uint32_t ring_fountains = 12;
inline constexpr std::uint32_t crown_fountain = ring_fountains;
inline constexpr std::uint32_t plume_fountain = ring_fountains + 1;

struct Spark {
  Position position;
  Velocity velocity;
  Age age;
  Origin origin;
  bool twinkles = false;
  Health health;
  Damage damage;
};

/// A spark that has just left its nozzle.
Spark launch_spark(std::uint64_t seed, Rotation rotation);

/// A spark part of the way through its life, as if the fountains had been running before time zero.
Spark spark_in_flight(std::uint64_t seed);

}  // namespace swarm::particles
