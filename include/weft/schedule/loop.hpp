#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "weft/base/error.hpp"
#include "weft/schedule/schedule.hpp"

namespace weft {

/// The whole number of ticks nearest to `seconds`, and at least 1: for a system's `every`.
/// Both arguments must be positive and finite.
constexpr std::uint64_t ticks_in(double seconds, double step) {
  constexpr double limit = 0x1p63;
  if (!(seconds > 0 && step > 0 && step < limit && seconds < step * limit)) {
    detail::raise(ErrorKind::misuse,
                  "ticks_in takes a time and a step in seconds that are positive and finite, and "
                  "that give fewer than 2^63 ticks");
  }
  const double ticks = seconds / step;
  const auto whole = static_cast<std::uint64_t>(ticks);
  return whole == 0 || ticks - static_cast<double>(whole) >= 0.5 ? whole + 1 : whole;
}

/// How a `Loop` turns real time into ticks.
struct LoopOptions {
  double step = 1.0 / 60;          ///< Seconds of simulated time in one tick.
  std::uint64_t max_catch_up = 8;  ///< The most ticks in one frame; further ones are dropped.
  Executor* executor = nullptr;    ///< Null runs ticks on the calling thread.
};

/// Runs a schedule at a fixed step, however long frames take. Its callbacks may change the world,
/// but a call that changes or advances the loop from one of them is an `Error`.
class Loop {
 public:
  /// What one frame did.
  struct Frame {
    std::uint64_t ticks = 0;  ///< How many ran.
    double fraction = 0;      ///< How far real time is into the next step: at least 0, below 1.
    double dropped = 0;       ///< Seconds that `max_catch_up` kept from being simulated.
    bool stopped = false;     ///< The stop condition holds.
  };

  /// It borrows the world, the `Schedule` or `DynamicSchedule`, and the executor.
  Loop(World& world, const AnySchedule& schedule, const LoopOptions& options = {});
  Loop(World& world, const AnySchedule&& schedule, const LoopOptions& = {}) = delete;
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  /// Sets the initialiser, which runs once, at the start of the next frame.
  void on_start(std::function<void(World&)> initialise);

  /// Sets the stop condition, which is asked before a frame's first tick and after each tick.
  void stop_when(std::function<bool(const World&)> condition);

  /// Sets what ends each frame, whether or not a tick ran.
  void on_draw(std::function<void(World&, const Frame&)> draw);

  /// Adds a callback for after each tick in which `time()` reaches a multiple of `seconds`.
  void every(double seconds, std::function<void(World&)> callback);

  /// One frame, `elapsed` real seconds after the last: for a program that owns its main loop.
  Frame advance(double elapsed);

  /// Frames by the steady clock until the stop condition holds. With no draw callback to set the
  /// pace, it sleeps between ticks.
  void run();

  /// Simulated seconds: the world's tick count times the step.
  [[nodiscard]] double time() const noexcept;

  /// Seconds dropped in all frames so far.
  [[nodiscard]] double dropped() const noexcept { return dropped_; }

 private:
  struct Interval {
    double seconds;
    std::function<void(World&)> callback;
  };

  void check_idle(std::string_view call) const;
  [[nodiscard]] bool should_stop() const;
  void tick();

  World& world_;
  const AnySchedule& schedule_;
  LoopOptions options_;
  std::function<void(World&)> initialise_;
  std::function<bool(const World&)> condition_;
  std::function<void(World&, const Frame&)> draw_;
  std::vector<Interval> intervals_;
  double pending_ = 0;  ///< Real seconds not yet simulated: less than a step.
  double dropped_ = 0;
  bool in_frame_ = false;
};

}  // namespace weft
