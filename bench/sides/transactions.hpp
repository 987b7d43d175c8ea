#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/trial.hpp"

namespace bench::transactions {

/// What a step does. It is one transaction unless stated.
enum class Workload : std::uint8_t {
  move,                ///< Moves every entity.
  move_beside_reader,  ///< The same, while a reader holds one version after another for 8 ms.
  spawn_one,
  set_one,                  ///< A transaction for each hot entity, that sets its position.
  set_random,               ///< Sets a fresh random 1% of the positions. For `Method::staged`.
  set_random_prefetched,    ///< The same, asking for each `prefetch_count` before it sets them.
  read_one,                 ///< A transaction for each hot entity, that reads its position.
  read_tail,                ///< Many such reads. Its reading is their 99th percentile, in seconds.
  read_tail_beside_writer,  ///< The same, while a writer repeats `set_one` without pause.
  change_vectors,  ///< Changes every fourth `Trail`, while a reader reads them all at 90 Hz.
};

/// The hot entities are spread evenly over the world, and stay in the caches whatever its size.
inline constexpr std::size_t hot_count = 64;
inline constexpr std::size_t prefetch_count = 250;

TrialPointer with_weft(Workload workload, std::size_t count);

/// Two copies of each column, swapped under a `std::shared_mutex`, touched rows copied back.
TrialPointer with_baseline(Workload workload, std::size_t count);

}  // namespace bench::transactions
