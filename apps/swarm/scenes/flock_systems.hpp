#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <weft/grid.hpp>

#include "scenes/flock_components.hpp"

namespace swarm::flock {

inline constexpr float bird_sight = 1.2F;
inline constexpr float alarm_distance = 4;
inline constexpr float hawk_sight = 3.5F;

struct Birds {
  static constexpr float cell_size = bird_sight;
  static weft::Located<2, Vector> locate(const Position& p, const Velocity& v,
                                         weft::With<Bird> /*birds*/) {
    return {{p.x, p.y}, v};
  }
};

/// Hawks are few, so large cells, of which a search touches fewer, are faster.
struct Hawks {
  static constexpr float cell_size = 4 * alarm_distance;
  static weft::Located<2> locate(const Position& p, weft::With<Hawk> /*hawks*/) {
    return {{p.x, p.y}};
  }
};

using BirdGrid = weft::Grid<Birds>;
using HawkGrid = weft::Grid<Hawks>;

inline Vector offset_to(const auto& entry, Vector from) {
  return Vector{entry.position[0], entry.position[1]} - from;
}

inline Vector random_vector(weft::Random& random, float reach) {
  return {random.uniform(-reach, reach), random.uniform(-reach, reach)};
}

/// Close to a sine of whole turns, and unlike `std::sin` the same on every platform.
inline float wave(float turns) {
  const float phase = std::abs(turns) - static_cast<float>(static_cast<int>(std::abs(turns)));
  return 8 * (1 - 2 * phase) * (0.5F - std::abs(0.5F - phase));
}

/// Slowly drifting eddies, which keep the birds from all settling on one heading.
inline Vector wind_at(Vector p, weft::Tick tick) {
  constexpr std::uint64_t period = 4096;
  const float drift = static_cast<float>(tick.count % period) / period;
  const float diagonal = wave((p.x + p.y) * 0.0043F + 2 * drift);
  return {wave(p.y * 0.011F + drift) + diagonal, wave(p.x * 0.009F + 1 - drift) - diagonal};
}

/// Grows from zero as a creature nears an edge.
inline Vector pull_inward(Vector p, const Habitat& habitat) {
  const auto along = [](float value, float size) {
    constexpr float margin = 7;
    return 0.002F * (std::max(0.0F, margin - value) - std::max(0.0F, value - size + margin));
  };
  return {along(p.x, habitat.width), along(p.y, habitat.height)};
}

/// Keeps neighbours close in memory, as creatures move and rows are reused.
struct SortRows {
  static constexpr int every = ticks_between_sorts;

  void start(weft::World& world) const {
    world.sort<Position>([](const Position& p) { return BirdGrid::cell_order({p.x, p.y}); });
  }
};

struct TakeCensus {
  Census each(const Position& /*anyone*/, const Hawk* hawk) const {
    return hawk == nullptr ? Census{.birds = 1} : Census{.hawks = 1};
  }
  Census reduce(Census a, Census b) const { return {a.birds + b.birds, a.hawks + b.hawks}; }
  void finish(Census counted, weft::Res<Census> census) const { *census = counted; }
};

/// A bird matches its neighbours' heading, keeps near them but not too near, and flees hawks.
struct Steer {
  void each(const Position& p, Velocity& v, weft::With<Bird> /*birds*/,
            weft::Res<const BirdGrid> birds, weft::Res<const HawkGrid> hawks,
            weft::Res<const Habitat> habitat, weft::Tick tick, weft::Random random) const {
    Vector heading;
    Vector centre;
    Vector crowding;
    float count = 0;  // The bird finds itself too, so this ends above zero.
    birds->each_within({p.x, p.y}, bird_sight, [&](const BirdGrid::Entry& other) {
      const Vector offset = offset_to(other, p);
      heading = heading + other.payload;
      centre = centre + offset;
      crowding = crowding + offset * (1 / (offset.squared() + 0.02F));
      ++count;
    });
    Vector threat;
    hawks->each_within({p.x, p.y}, alarm_distance, [&](const HawkGrid::Entry& hawk) {
      const Vector offset = offset_to(hawk, p);
      threat = threat + offset * (1 / (offset.squared() + 0.5F));
    });
    const Vector turn = (heading * 0.25F + centre * 0.012F) * (1 / count) - crowding * 0.004F -
                        threat * 0.09F + wind_at(p, tick) * 0.0016F + random_vector(random, 0.006F);
    v = {(v + turn + pull_inward(p, *habitat)).with_length(bird_speed)};
  }
};

/// A rested hawk chases the nearest bird, and bites it when it is within reach.
struct Hunt {
  void each(const Position& p, Velocity& v, Hawk& hawk, weft::Res<const BirdGrid> birds,
            weft::Res<const Habitat> habitat, weft::Effects<Bird> bites,
            weft::Random random) const {
    constexpr float reach = 0.5F;
    constexpr int meal = 110;
    --hawk.energy;
    hawk.rest = std::max(0, hawk.rest - 1);
    weft::Entity prey;
    Vector to_prey{hawk_sight, hawk_sight};
    if (hawk.rest == 0) {
      birds->each_within({p.x, p.y}, hawk_sight, [&](const BirdGrid::Entry& bird) {
        if (const Vector offset = offset_to(bird, p); offset.squared() < to_prey.squared()) {
          prey = bird.entity;
          to_prey = offset;
        }
      });
    }
    const Vector turn = prey ? to_prey.with_length(0.04F) : random_vector(random, 0.015F);
    v = {(v + turn + pull_inward(p, *habitat)).with_length(hawk_speed)};
    if (prey && to_prey.squared() < reach * reach) {
      bites.send(prey, {.damage = 50 + random.below(100)});
      hawk.energy += meal;
      hawk.rest = 40;
    }
  }
};

struct Fly {
  void each(Position& p, const Velocity& v) const { p = {p + v}; }
};

/// The share of what the habitat can feed that is unused. Births are in proportion to it.
inline float room_for(std::uint32_t alive, std::uint32_t most) {
  return 1 - static_cast<float>(alive) / static_cast<float>(most);
}

struct BirdsDie {
  void each(weft::Entity self, const Bird& bird, weft::Commands& commands) const {
    if (bird.health <= 0) {
      commands.destroy(self);
    }
  }
};

struct BirdsBreed {
  static constexpr int every = 16;

  void each(const Position& p, const Velocity& v, weft::With<Bird> /*birds*/,
            weft::Res<const Habitat> habitat, weft::Res<const Census> census, weft::Random random,
            weft::Commands& commands) const {
    if (random.uniform(0.0F, 1.0F) < 0.1F * room_for(census->birds, habitat->birds)) {
      commands.spawn(Position{p + random_vector(random, 0.3F)}, v, Bird{});
    }
  }
};

struct HawksLiveAndDie {
  void each(weft::Entity self, const Position& p, const Velocity& v, Hawk& hawk,
            weft::Res<const Habitat> habitat, weft::Res<const Census> census, weft::Random random,
            weft::Commands& commands) const {
    constexpr int newborn = Hawk{}.energy;
    hawk.energy = std::min(hawk.energy, 3 * newborn);
    if (hawk.energy <= 0 || random.below(3000) == 0) {
      commands.destroy(self);
    } else if (hawk.energy > 2 * newborn &&
               random.uniform(0.0F, 1.0F) < 0.02F * room_for(census->hawks, habitat->hawks)) {
      hawk.energy -= newborn;
      commands.spawn(p, Velocity{v * -1}, Hawk{});
    }
  }
};

/// In a small habitat a kind can die out by chance. Then one flies in.
struct Immigrate {
  void start(weft::Res<const Census> census, weft::Commands& commands) const {
    if (census->birds == 0) {
      commands.spawn(Position{}, Velocity{{bird_speed, 0}}, Bird{});
    }
    if (census->hawks == 0) {
      commands.spawn(Position{}, Velocity{{0, hawk_speed}}, Hawk{});
    }
  }
};

using Rules = weft::Module<SortRows, weft::RebuildGrid<Birds>, weft::RebuildGrid<Hawks>, TakeCensus,
                           Steer, Hunt, Fly, BirdsDie, BirdsBreed, HawksLiveAndDie, Immigrate>;

}  // namespace swarm::flock
