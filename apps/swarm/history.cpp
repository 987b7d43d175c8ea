#include "history.hpp"

#include <algorithm>

namespace swarm {

History::History(Simulation& simulation, std::uint64_t budget_bytes)
    : simulation_(&simulation), budget_bytes_(budget_bytes) {}

std::size_t History::capacity() const {
  constexpr std::uint64_t most_snapshots = 240;
  const std::uint64_t world_bytes = simulation_->world().stats().bytes_used;
  return std::min(most_snapshots, budget_bytes_ / std::max<std::uint64_t>(world_bytes, 1));
}

void History::advance() {
  weft::World& world = simulation_->world();
  const std::uint64_t now = world.tick_count();
  if (moments_.empty() || now >= moments_.back().tick + ticks_between_snapshots) {
    moments_.push_back({now, world.snapshot()});
    for (const std::size_t most = capacity(); moments_.size() > most;) {
      moments_.pop_front();
    }
  }
  simulation_->tick();
}

void History::rewind(std::uint64_t ticks) {
  weft::World& world = simulation_->world();
  const std::uint64_t target = world.tick_count() - std::min(ticks, ticks_held());
  if (target == world.tick_count()) {
    return;
  }
  while (moments_.back().tick > target) {
    moments_.pop_back();
  }
  world.restore(moments_.back().snapshot);
  while (world.tick_count() < target) {
    simulation_->tick();
  }
}

std::uint64_t History::ticks_held() const {
  return moments_.empty() ? 0 : simulation_->world().tick_count() - moments_.front().tick;
}

}  // namespace swarm
