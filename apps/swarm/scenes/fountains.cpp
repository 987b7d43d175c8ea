#include "scenes/fountains.hpp"

#include <algorithm>
#include <cmath>

#include "random.hpp"

namespace swarm::particles {
namespace {

constexpr float longest_life = 5.6F;
constexpr float ring_radius = 27;
constexpr int crown_jets = 5;

/// Within 0.001 of the sine of an angle in whole turns. The last bit of `std::sin` differs
/// between platforms, and the state digest would too.
float sine(float turns) {
  const float phase = turns - std::floor(turns + 0.5F);
  const float parabola = 8 * phase * (1 - 2 * std::abs(phase));
  return parabola * (0.776F + 0.224F * std::abs(parabola));
}

float cosine(float turns) { return sine(turns + 0.25F); }

Velocity aim(float heading, float outward, float upward) {
  return {outward * cosine(heading), upward, outward * sine(heading)};
}

void launch_from_ring(Spark& spark, RandomStream& random, Rotation rotation) {
  spark.origin.fountain = static_cast<std::uint32_t>(random.below(ring_fountains));
  const float bearing = (static_cast<float>(spark.origin.fountain) + 0.5F) / ring_fountains;
  const float sway = sine(2 * rotation.turns + 2 * bearing);
  spark.position = {ring_radius * cosine(bearing), 0, ring_radius * sine(bearing)};
  spark.velocity = aim(bearing + 0.5F + 0.07F * sway, 3.0F, 13.5F);
}

void launch_from_crown(Spark& spark, RandomStream& random, Rotation rotation) {
  spark.origin.fountain = crown_fountain;
  const float jet = static_cast<float>(random.below(crown_jets)) / crown_jets;
  spark.velocity = aim(rotation.turns + jet, 5.2F, 20.5F);
}

void launch_from_plume(Spark& spark, RandomStream& random) {
  spark.origin.fountain = plume_fountain;
  const float heading = random.uniform(0, 1);
  const float outward = random.uniform(0, 1.9F);
  spark.velocity = aim(heading, outward, random.uniform(20.5F, 24));
}

/// Most sparks keep to their jet; a few make a spray around it.
void scatter(Spark& spark, RandomStream& random) {
  const float width = random.below(3) == 0 ? 1.9F : 0.4F;
  spark.velocity.x += random.spread(width);
  spark.velocity.y += random.spread(width);
  spark.velocity.z += random.spread(width);
  // Births are spread over the tick, or each jet would be a string of beads.
  const float head_start = random.uniform(0, time_step);
  spark.position.x += spark.velocity.x * head_start;
  spark.position.y += spark.velocity.y * head_start;
  spark.position.z += spark.velocity.z * head_start;
}

/// The motion of the systems, in a few long steps.
void fly(Spark& spark, float seconds) {
  constexpr int steps = 12;
  const float step = seconds / steps;
  const auto advance = [step](float& position, float& velocity, float pull) {
    const float change = (pull - drag * velocity) * step * (1 - drag * step / 2);
    position += (velocity + change / 2) * step;
    velocity += change;
  };
  Position& p = spark.position;
  Velocity& v = spark.velocity;
  for (int i = 0; i < steps; ++i) {
    advance(p.x, v.x, 0);
    advance(p.y, v.y, gravity);
    advance(p.z, v.z, 0);
    if (p.y < 0) {
      // The step is long enough for the moment of impact to matter.
      const float impact = std::sqrt(std::max(0.0F, v.y * v.y - 2 * gravity * p.y));
      const float since = (v.y + impact) / gravity;
      v.y = restitution * impact + gravity * since;
      p.y = std::max(0.0F, (restitution * impact + v.y) / 2 * since);
    }
  }
  spark.age.seconds = seconds;
}

}  // namespace

Spark launch_spark(std::uint64_t seed, Rotation rotation) {
  RandomStream random(seed);
  Spark spark;
  const int share = random.below(100);
  if (share < 45) {
    launch_from_ring(spark, random, rotation);
  } else if (share < 88) {
    launch_from_crown(spark, random, rotation);
  } else {
    launch_from_plume(spark, random);
  }
  scatter(spark, random);
  spark.origin.lifetime = longest_life * random.uniform(0.7F, 1);
  spark.twinkles = random.below(3) == 0;
  spark.health = {.hp = 1 + random.below(100), .max = 100};
  spark.damage = {.attack = 2 + random.below(8), .defence = random.below(4)};
  spark.origin.successor_seed = random.bits();
  return spark;
}

Spark spark_in_flight(std::uint64_t seed) {
  RandomStream random(seed);
  for (;;) {
    const float age = random.uniform(0, longest_life);
    Spark spark = launch_spark(random.bits(), Rotation{-age * turns_a_second});
    if (age < spark.origin.lifetime) {
      fly(spark, age);
      return spark;
    }
  }
}

}  // namespace swarm::particles
