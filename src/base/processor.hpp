// What depends on the processor: vector width and floating-point mode.
#pragma once

#include <cstdint>

namespace weft::detail {

/// Whether the AVX2 copies of the inner loops can run here.
bool has_wide_vectors() noexcept;

/// A thread's rounding direction and treatment of subnormals.
struct FloatMode {
  std::uint64_t bits;

  static FloatMode current() noexcept;
  void apply() const noexcept;
};

/// Gives this thread another thread's mode for a scope.
class FloatModeScope {
 public:
  explicit FloatModeScope(FloatMode wanted) noexcept
      : own_(FloatMode::current()), differs_(own_.bits != wanted.bits) {
    if (differs_) wanted.apply();
  }
  FloatModeScope(const FloatModeScope&) = delete;
  FloatModeScope& operator=(const FloatModeScope&) = delete;
  ~FloatModeScope() {
    if (differs_) own_.apply();
  }

 private:
  FloatMode own_;
  bool differs_;
};

/// Tells the processor that this thread is spinning.
void relax() noexcept;

}  // namespace weft::detail
