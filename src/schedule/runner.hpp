// A plan bound to one world. It is a cache: all that decides a result is in the world's state.
#pragma once

#include "schedule/turn.hpp"
#include "weft/schedule/schedule.hpp"

namespace weft::detail {

struct TickRequest {
  const ScheduleOptions& options;
  const CheckpointCallback& checkpoint;
  Executor* executor;
  bool within;
};

/// Runs one tick of a plan, fused or not.
void run_tick(WorldCore& world, const Plan& plan, bool fuse, const TickRequest& request);

}  // namespace weft::detail
