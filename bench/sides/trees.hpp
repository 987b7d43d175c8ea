#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/trial.hpp"
#include "tree_workload.hpp"

namespace bench::weft_side {

TrialPointer propagate(std::size_t count, Forest forest, std::size_t threads);
TrialPointer instantiate(std::size_t ships);

}  // namespace bench::weft_side

namespace bench::entt_side {

enum class Traversal : std::uint8_t {
  recursive,  ///< From each root, through a component that links children and siblings.
  sorted,     ///< Over an owning group that is kept sorted, parents first.
};

TrialPointer propagate(std::size_t count, Forest forest, Traversal traversal);
TrialPointer instantiate(std::size_t ships);

}  // namespace bench::entt_side
