#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <optional>
#include <stop_token>
#include <thread>

#include "simulation.hpp"

namespace swarm {

inline constexpr std::uint64_t ticks_a_second = 60;
inline constexpr auto tick_time = std::chrono::nanoseconds(std::chrono::seconds(1)) /
                                  static_cast<std::chrono::nanoseconds::rep>(ticks_a_second);

/// Runs a simulation on a thread of its own, at up to `ticks_a_second`, until it is destroyed.
class SimulationThread {
 public:
  /// It finishes by itself once the world's tick count is `last_tick`, or when a tick throws.
  SimulationThread(Simulation& simulation, std::optional<std::uint64_t> last_tick);

  void set_paused(bool paused) { paused_ = paused; }
  /// Rewinding overrides a pause, and goes back at least once however briefly it is set.
  void set_rewinding(bool rewinding);

  [[nodiscard]] bool finished() const { return finished_; }

  /// Waits for the present tick to end, and throws whatever the thread threw. Call it once.
  void stop();

 private:
  void run(const std::stop_token& stop);

  Simulation* simulation_;
  std::optional<std::uint64_t> last_tick_;
  std::atomic<bool> paused_ = false;
  std::atomic<bool> rewinding_ = false;
  std::atomic<bool> rewind_owed_ = false;
  std::atomic<bool> finished_ = false;
  std::exception_ptr failure_;
  std::jthread thread_;  ///< Last, because it uses the others from its start until it is joined.
};

}  // namespace swarm
