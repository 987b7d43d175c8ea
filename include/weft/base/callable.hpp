#pragma once

#include <type_traits>

namespace weft::detail {

/// A pointer to a function. For a type that is defined at run time, which has no functions of its
/// own, it is a shared function and the data to call it with.
template <class Function>
class Callable;

template <class Result, class... Parameters, bool Safe>
class Callable<Result(Parameters...) noexcept(Safe)> {
 public:
  using Plain = Result (*)(Parameters...) noexcept(Safe);
  using Shared = Result (*)(const void* data, Parameters...) noexcept(Safe);

  constexpr Callable() noexcept = default;
  template <class Function>
    requires std::is_convertible_v<Function, Plain>
  constexpr Callable(Function function) noexcept : plain_(function) {}  // NOLINT(*-explicit-*)
  constexpr Callable(Shared function, const void* data) noexcept : shared_(function), data_(data) {}

  Result operator()(Parameters... arguments) const noexcept(Safe) {
    return shared_ == nullptr ? plain_(arguments...) : shared_(data_, arguments...);
  }
  bool operator==(decltype(nullptr)) const noexcept {
    return plain_ == nullptr && shared_ == nullptr;
  }

 private:
  Plain plain_ = nullptr;
  Shared shared_ = nullptr;
  const void* data_ = nullptr;
};

}  // namespace weft::detail
