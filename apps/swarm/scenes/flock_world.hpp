#pragma once

#include <cstddef>
#include <cstdint>
#include <weft/cluster/space.hpp>
#include <weft/weft.hpp>

/// The flock without its picture, which the benchmarks run too.
namespace swarm::flock {

/// Spawns birds and hawks, on a field whose area is in proportion to their number.
void populate(weft::World& world, std::size_t entities, std::uint64_t seed);

void add_systems(weft::DynamicSchedule& schedule);

/// Along the field, and as far as any creature sees.
weft::Axis axis();

/// Checks a world from a file, and gives it a habitat that holds its creatures if it has none.
void adopt(weft::World& world);

}  // namespace swarm::flock
