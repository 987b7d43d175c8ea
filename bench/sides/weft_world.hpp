#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>
#include <weft/weft.hpp>

#include "harness/checksum.hpp"
#include "workload.hpp"

namespace bench::weft_side {

inline void spawn_movers(weft::World& world, std::size_t count) {
  world.spawn_many(count, [](std::size_t i) { return std::tuple(position_of(i), velocity_of(i)); });
}

inline std::vector<weft::Entity> spawn_listed_movers(weft::World& world, std::size_t count) {
  std::vector<weft::Entity> entities;
  entities.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    entities.push_back(world.spawn(position_of(i), velocity_of(i)));
  }
  return entities;
}

/// Covers each entity's position and velocity, and the `Others` of those that have them.
template <class... Others>
std::uint64_t checksum_of(const weft::World& world) {
  Checksum sum;
  world.each([&](const Position& p, const Velocity& v) { sum.add(p, v); });
  (world.each([&](const Position& p, const Others& other) { sum.add(other, p); }), ...);
  return sum.value();
}

}  // namespace bench::weft_side
