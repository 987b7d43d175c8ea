#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/trial.hpp"

/// Every function takes the number of entities first.
namespace bench::weft_side {

enum class Plan : std::uint8_t { standard, with_pool, unfused, narrow_vectors };

TrialPointer move(std::size_t count);
TrialPointer move_fragmented(std::size_t count);
TrialPointer frame(std::size_t count, Plan plan);
TrialPointer frame_in_lanes(std::size_t count);

TrialPointer spawn_singly(std::size_t count);
TrialPointer spawn_in_bulk(std::size_t count);
TrialPointer destroy(std::size_t count);
TrialPointer read_singly(std::size_t count);
TrialPointer read_in_batches(std::size_t count);
TrialPointer add_and_remove(std::size_t count);
TrialPointer add_and_remove_sparse(std::size_t count);
/// Only holds a world, for the memory probe.
TrialPointer hold(std::size_t count);

/// The flock of weft-swarm. A step is `flock_ticks` ticks.
TrialPointer flock(std::size_t count, std::size_t threads);
/// The same on one thread. Its reading is the seconds that a step took for each entity and tick.
TrialPointer flock_by_entity(std::size_t count);
/// One round of the flock's sorting, so that every step has the same share of it.
inline constexpr int flock_ticks = 32;

/// Each entity hurts one other, chosen at random.
TrialPointer send_effects(std::size_t count);
TrialPointer write_directly(std::size_t count);

TrialPointer snapshot(std::size_t count);
TrialPointer restore(std::size_t count);
TrialPointer move_with_history(std::size_t count);

}  // namespace bench::weft_side
