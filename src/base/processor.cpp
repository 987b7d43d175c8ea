#include "base/processor.hpp"

#if defined(__GNUC__) && defined(__x86_64__)

namespace weft::detail {

bool has_wide_vectors() noexcept {
  static const bool supported = (__builtin_cpu_init(), __builtin_cpu_supports("avx2"));
  return supported;
}

// The SSE control bits, less the sticky exception flags, and above them the x87 control word.
FloatMode FloatMode::current() noexcept {
  std::uint16_t x87 = 0;
  __asm__ volatile("fnstcw %0" : "=m"(x87));
  return {std::uint64_t{x87} << 32 | (__builtin_ia32_stmxcsr() & ~0x3fU)};
}

void FloatMode::apply() const noexcept {
  const auto x87 = static_cast<std::uint16_t>(bits >> 32);
  __asm__ volatile("fldcw %0" : : "m"(x87));
  __builtin_ia32_ldmxcsr(static_cast<std::uint32_t>(bits));
}

void relax() noexcept { __builtin_ia32_pause(); }

}  // namespace weft::detail

#elif defined(__GNUC__) && defined(__aarch64__)

namespace weft::detail {

bool has_wide_vectors() noexcept { return false; }

FloatMode FloatMode::current() noexcept {
  std::uint64_t control = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(control));
  return {control};
}

void FloatMode::apply() const noexcept { __asm__ volatile("msr fpcr, %0" : : "r"(bits)); }

void relax() noexcept { __asm__ volatile("yield"); }

}  // namespace weft::detail

#else

#include <cfenv>

namespace weft::detail {

bool has_wide_vectors() noexcept { return false; }

FloatMode FloatMode::current() noexcept { return {static_cast<std::uint64_t>(std::fegetround())}; }

void FloatMode::apply() const noexcept { std::fesetround(static_cast<int>(bits)); }

void relax() noexcept {}

}  // namespace weft::detail

#endif
