// Putting a world back to another state.
#pragma once

#include "weft/world/world.hpp"
#include "world/core.hpp"

namespace weft::detail {

/// The type of a versioned value in the world that cannot be copied, if there is one.
const TypeInfo* find_uncopyable(const WorldCore& world) noexcept;

/// After this, the world writes in place to no page until it has checked that page again.
void void_marks(WorldCore& world) noexcept;

/// Takes back all that a transaction has done since `base`, and runs the hooks that follow
/// restores.
void revert(WorldCore& world, const State& base) noexcept;

}  // namespace weft::detail
