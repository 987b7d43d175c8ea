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

TrialPointer spawn_singly(std::size_t count);
TrialPointer spawn_in_bulk(std::size_t count);
TrialPointer destroy(std::size_t count);
TrialPointer read_singly(std::size_t count);
TrialPointer read_in_batches(std::size_t count);
TrialPointer add_and_remove(std::size_t count);
TrialPointer add_and_remove_sparse(std::size_t count);
/// Only holds a world, for the memory probe.
TrialPointer hold(std::size_t count);

TrialPointer snapshot(std::size_t count);
TrialPointer restore(std::size_t count);
TrialPointer move_with_history(std::size_t count);

}  // namespace bench::weft_side
