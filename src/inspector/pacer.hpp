#pragma once

#include <chrono>
#include <cstddef>

#include "weft/world/world.hpp"

namespace weft::detail::inspector {

/// Spaces snapshots, so that they and the memory to keep them take a small share of the time.
class Pacer {
 public:
  using Clock = std::chrono::steady_clock;

  /// If so, it is paid for.
  [[nodiscard]] bool can_afford_snapshot(Clock::time_point now) noexcept;
  [[nodiscard]] bool can_afford_memory(Clock::time_point now) const noexcept {
    return now >= memory_paid_until_;
  }

  void note_snapshot(World& world) noexcept;
  void note_tick(const World& world, Clock::time_point start, Clock::time_point end) noexcept;

 private:
  std::chrono::nanoseconds snapshot_cost_{};
  Clock::time_point paid_until_;
  Clock::time_point memory_paid_until_;
  Clock::duration usual_tick_{};
  std::size_t reserved_ = 0;  ///< At a snapshot that no tick has followed yet, and otherwise 0.
};

}  // namespace weft::detail::inspector
