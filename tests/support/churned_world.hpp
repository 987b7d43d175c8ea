#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>
#include <weft/weft.hpp>

#include "support/shuffle.hpp"

namespace weft::test {

/// An empty world with a past: its next ids are recycled ones, of mixed generations and scattered
/// over several pages, and it has an emptied table.
inline World churned_world(const WorldOptions& options = {}, std::uint64_t seed = 1) {
  struct Debris {
    std::size_t number;
  };
  World world(options);
  std::mt19937_64 random(seed);
  for (const std::size_t count : {2500U, 700U, 90U}) {
    std::vector<Entity> entities;
    entities.reserve(count);
    for (std::size_t number = 0; number < count; ++number) {
      entities.push_back(world.spawn(Debris{number}));
    }
    shuffle_items(entities, random);
    for (const Entity entity : entities) {
      world.destroy(entity);
    }
  }
  return world;
}

}  // namespace weft::test
