// Giving types what a load left for them before the world had met them.
#pragma once

#include "weft/world/contents.hpp"
#include "world/core.hpp"

namespace weft::detail {

/// Tracking cannot start during a pass, so without `idle` only systems take theirs.
void claim_all_unmet(WorldCore& world, bool idle);

WEFT_INLINE void claim_unmet(WorldCore& world, bool idle) {
  if (world.unmet != nullptr && world.unmet->resource.page != nullptr) [[unlikely]] {
    claim_all_unmet(world, idle);
  }
}

}  // namespace weft::detail
