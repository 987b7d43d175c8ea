// The side of a `Profiler` that schedules write to.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "weft/base/executor.hpp"
#include "weft/query/signature.hpp"

namespace weft {
class Profiler;
}

namespace weft::detail {

/// Nanoseconds on a steady clock.
std::int64_t now() noexcept;

/// One system's work in one tick.
struct Meter {
  Kernel kernel = nullptr;
  std::size_t stride = 0;
  std::atomic<std::uint64_t> rows{0};
  std::atomic<std::int64_t> time{0};
};

/// A kernel that measures another. Its scope's probe is a `Meter`.
void metered_kernel(const Scope& scope, const Word* segments, std::size_t count, std::size_t begin,
                    std::size_t end);

class Recorder {
 public:
  explicit Recorder(Profiler& profiler) noexcept : profiler_(profiler) {}

  /// Adds the meter to the system's totals, and zeroes it.
  void add_turn(std::string_view system, bool ran, Meter& meter) const;
  /// A span of the trace on this thread, from `start` until now.
  void add_span(std::string_view category, std::string_view name, std::int64_t start) const;

 private:
  Profiler& profiler_;
};

/// Adds a span for each task of another executor.
class TracingExecutor final : public Executor {
 public:
  TracingExecutor(Executor& inner, Recorder recorder, std::string_view name) noexcept
      : inner_(inner), recorder_(recorder), name_(name) {}

  [[nodiscard]] std::size_t concurrency() const override { return inner_.concurrency(); }
  void run(std::size_t count, Task task) override;

 private:
  Executor& inner_;
  Recorder recorder_;
  std::string_view name_;
};

}  // namespace weft::detail
