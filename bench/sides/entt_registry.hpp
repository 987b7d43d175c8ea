#pragma once

#include <cstddef>
#include <cstdint>
#include <entt/entity/registry.hpp>
#include <vector>

#include "harness/checksum.hpp"
#include "workload.hpp"

namespace bench::entt_side {

template <class Registry>
auto spawn_listed_movers(Registry& registry, std::size_t count) {
  auto& positions = registry.template storage<Position>();
  auto& velocities = registry.template storage<Velocity>();
  std::vector<typename Registry::entity_type> entities(count);
  registry.create(entities.begin(), entities.end());
  for (std::size_t i = 0; i < count; ++i) {
    positions.emplace(entities[i], position_of(i));
    velocities.emplace(entities[i], velocity_of(i));
  }
  return entities;
}

/// Runs a system over a view or a group whose components are in the order of its parameters.
template <class System, class Range>
void run_system(const Range& range) {
  range.each([](auto&... components) -> decltype(System{}.each(components...)) {
    System{}.each(components...);
  });
}

/// Covers each entity's position and velocity, and the `Others` of those that have them.
template <class... Others, class Registry>
std::uint64_t checksum_of(const Registry& registry) {
  Checksum sum;
  registry.template view<Position, Velocity>().each(
      [&](const Position& p, const Velocity& v) { sum.add(p, v); });
  (registry.template view<Position, Others>().each(
       [&](const Position& p, const Others& other) { sum.add(other, p); }),
   ...);
  return sum.value();
}

}  // namespace bench::entt_side
