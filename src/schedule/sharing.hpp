#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::detail {

/// Decides whether a stage is worth other threads. It is the one place where time is read to take a
/// decision, and the decision changes only where the same tasks run.
class Sharing {
 public:
  /// `timed` is set if the caller should report how long the stage takes.
  bool decide(std::size_t visits, bool& timed) noexcept {
    if (visits >= always_shared) return true;
    if (runs_ == 0 || (visits >= usually_shared) != was_large_) {
      shared_ = was_large_ = visits >= usually_shared;
      runs_ = shared_ ? 1 : 0;
    }
    timed = runs_++ % runs_between_timings == 0;
    return shared_;
  }

  void report(std::int64_t nanoseconds) noexcept {
    shared_ = nanoseconds > (shared_ ? 15'000 : 30'000);
  }

 private:
  static constexpr std::size_t usually_shared = 4096;
  static constexpr std::size_t always_shared = 131072;
  static constexpr std::uint64_t runs_between_timings = 64;

  std::uint64_t runs_ = 0;
  bool was_large_ = false;
  bool shared_ = false;
};

}  // namespace weft::detail
