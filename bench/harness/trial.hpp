#pragma once

#include <cstdint>
#include <memory>

namespace bench {

/// One library's way of doing one workload. Construction is never measured.
class Trial {
 public:
  Trial() = default;
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  virtual ~Trial() = default;

  /// Around each repetition, outside the measurement. No other side runs between the two.
  virtual void enter() {}
  virtual void leave() {}

  /// Runs before each step of a `Method::staged` row, outside the measurement.
  virtual void prepare() {}

  /// The measured work.
  virtual void step() = 0;

  /// What the last step of a `Method::gauged` row found.
  [[nodiscard]] virtual double reading() const { return 0; }

  /// Every side of a row takes the same number of steps, and must then agree on this.
  [[nodiscard]] virtual std::uint64_t checksum() = 0;
};

using TrialPointer = std::unique_ptr<Trial>;

}  // namespace bench
