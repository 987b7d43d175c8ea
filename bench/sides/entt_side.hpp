#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/trial.hpp"

/// The counterparts of `weft_side`. Views, groups and storage handles are made once, ahead of the
/// loops, and the unchecked calls (`get`, `erase`) are used wherever EnTT has them.
namespace bench::entt_side {

enum class Iteration : std::uint8_t { views, owning_groups };

TrialPointer move(std::size_t count, Iteration iteration);
TrialPointer move_fragmented(std::size_t count, Iteration iteration);
/// Uses 64-bit ids only when `count` is too large for the default ones.
TrialPointer frame(std::size_t count, Iteration iteration);

TrialPointer spawn_singly(std::size_t count);
TrialPointer spawn_in_bulk(std::size_t count);
TrialPointer destroy(std::size_t count);
TrialPointer read_singly(std::size_t count);
TrialPointer add_and_remove(std::size_t count);
/// Only holds a registry, for the memory probe.
TrialPointer hold(std::size_t count);

TrialPointer snapshot(std::size_t count);
TrialPointer restore(std::size_t count);
TrialPointer move_with_history(std::size_t count);

}  // namespace bench::entt_side
