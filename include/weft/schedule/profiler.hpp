#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace weft {

namespace detail {
class Recorder;
}

/// One system's totals. Times add up the threads that worked on it.
struct SystemProfile {
  std::string name;
  std::uint64_t runs = 0;  ///< Ticks in which it was not skipped.
  std::uint64_t rows = 0;  ///< Calls of its `each`.
  std::chrono::nanoseconds time{};
  std::uint64_t last_rows = 0;
  std::chrono::nanoseconds last_time{};
};

/// Measures the schedules whose options name it. Any thread may call it, also during a tick.
class Profiler {
 public:
  /// The trace keeps the latest `trace_capacity` spans.
  explicit Profiler(std::size_t trace_capacity = 100'000);
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;
  ~Profiler();

  /// In the order in which they first had a turn.
  [[nodiscard]] std::vector<SystemProfile> systems() const;

  /// Ticks, members and tasks by thread, in the Chrome trace format, which Perfetto opens.
  [[nodiscard]] std::string trace() const;
  /// Throws if the file cannot be written.
  void write_trace(const std::string& path) const;

  void clear();

 private:
  friend class detail::Recorder;
  struct Data;

  std::unique_ptr<Data> data_;
};

}  // namespace weft
