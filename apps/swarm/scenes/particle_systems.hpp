#pragma once

#include <algorithm>
#include <weft/weft.hpp>

#include "scenes/fountains.hpp"
#include "scenes/particle_components.hpp"

namespace swarm::particles {

struct ApplyForces {
  void each(Acceleration& a, const Velocity& v) const {
    a = {-drag * v.x, gravity - drag * v.y, -drag * v.z};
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
      p.y *= -restitution;
      v.y *= -restitution;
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

/// `spawner` is a `World` or `Commands`.
void spawn_spark(auto& spawner, const Spark& spark) {
  if (spark.twinkles) {
    spawner.spawn(spark.position, spark.velocity, Acceleration{}, spark.age, spark.origin,
                  spark.health, spark.damage);
  } else {
    spawner.spawn(spark.position, spark.velocity, Acceleration{}, spark.age, spark.origin);
  }
}

/// One spark is born for each that dies, so their number never changes.
struct ReplaceExpired {
  void each(weft::Entity entity, const Age& age, const Origin& origin,
            weft::Res<const Rotation> rotation, weft::Commands& commands) const {
    if (age.seconds >= origin.lifetime) {
      commands.destroy(entity);
      spawn_spark(commands, launch_spark(origin.successor_seed, *rotation));
    }
  }
};

using Rules = weft::Module<ApplyForces, Accelerate, Move, Bounce, TakeDamage, Revive, GrowOlder,
                           ReplaceExpired>;

}  // namespace swarm::particles
