#pragma once

#include <cstdint>

#include "harness/trial.hpp"

namespace bench::net_side {

enum class Replication : std::uint8_t {
  whole,        ///< A random 1% of the positions change in each tick.
  by_interest,  ///< The same, and each client sees a tenth of the world.
  idle,
};

/// A host of 100,000 entities and 32 clients. A step is the host's `receive` and `send`. With
/// `gauges_bytes`, it is half a second at 60 Hz, and the reading is the bytes of a tick.
TrialPointer replicate(Replication kind, bool gauges_bytes);

/// In the frame world of 100,000, a step is a session's answer to one input that is 8 ticks late.
TrialPointer roll_back();
/// Those 8 ticks, with no session.
TrialPointer run_plainly();

}  // namespace bench::net_side
