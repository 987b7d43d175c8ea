// Parameters whose component is in lanes. The function is given a copy, which the compiler keeps in
// registers, and which goes back into the lanes when the call returns.
#pragma once

#include <cstddef>
#include <type_traits>

#include "weft/base/lanes.hpp"
#include "weft/query/terms.hpp"

namespace weft::detail {

/// Never defined: a pointer to one is the address of a row, or of a block.
struct LaneRow;

/// `Value` is the parameter: `T&`, `T*` or `Mut<T>`.
template <class T, class Value>
class LaneCopy {
 public:
  WEFT_INLINE LaneCopy(void* block, std::size_t row, bool* written) noexcept
      : block_(block), row_(row), written_(written) {
    if (present()) copy_lanes(copy_, block, row);
  }
  LaneCopy(const LaneCopy&) = delete;
  LaneCopy& operator=(const LaneCopy&) = delete;
  WEFT_INLINE ~LaneCopy() {
    if (!std::is_const_v<T> && present()) copy_lanes(static_cast<const T&>(copy_), block_, row_);
  }

  WEFT_INLINE auto& argument() noexcept {
    if constexpr (std::is_reference_v<Value>) {
      return static_cast<T&>(copy_);
    } else {
      return handle_;
    }
  }

 private:
  [[nodiscard]] WEFT_INLINE bool present() const noexcept {
    return !std::is_pointer_v<Value> || block_ != nullptr;
  }
  WEFT_INLINE auto make_handle() noexcept {
    if constexpr (std::is_reference_v<Value>) {
      return nullptr;
    } else if constexpr (std::is_pointer_v<Value>) {
      return present() ? static_cast<T*>(&copy_) : nullptr;
    } else {
      return Value(copy_, *written_);
    }
  }

  std::remove_const_t<T> copy_{};
  void* block_;
  std::size_t row_;
  bool* written_;
  std::conditional_t<std::is_reference_v<Value>, std::nullptr_t, Value> handle_ = make_handle();
};

template <class T, class Value>
WEFT_INLINE auto& lvalue(LaneCopy<T, Value>&& copy) noexcept {  // NOLINT(*-not-moved)
  return copy.argument();
}

template <class T, class Given, Role Kind, Touch Access>
struct LaneParameter : AnyParameter {
  static constexpr bool carries_data = true;
  using Element = T;
  using Component = std::remove_const_t<T>;
  using Value = Given;
  using Copy = LaneCopy<T, Given>;
  static constexpr Term terms[1] = {term_for<T>(Kind, Access)};

  template <bool Gathered>
  WEFT_INLINE static auto* open(const Scope& /*scope*/, const Word* segment, Place place) {
    return static_cast<std::conditional_t<Gathered, Batch, LaneRow>*>(
        segment[segment_head + place.slot].pointer);
  }

  WEFT_INLINE static LaneRow* advance(LaneRow* column, std::size_t rows) noexcept {
    if (Kind == Role::optional && column == nullptr) return nullptr;
    return reinterpret_cast<LaneRow*>(lane_address(column, rows, sizeof(T)));
  }
  /// For the first row of a block, and one of its rows.
  WEFT_INLINE static Copy in_block(LaneRow* block, std::size_t row) noexcept {
    return {block, row, nullptr};
  }

  WEFT_INLINE static Copy at(LaneRow* column, std::size_t row, const Scope& /*scope*/) noexcept {
    return copy_of(advance(column, row), nullptr);
  }
  WEFT_INLINE static Copy at(Batch* column, std::size_t row, const Scope& /*scope*/) noexcept {
    return copy_of(column->values[row], column->written + row);
  }

 private:
  WEFT_INLINE static Copy copy_of(void* stored, bool* written) noexcept {
    return {static_cast<std::byte*>(stored) - lane_of(stored), lane_of(stored), written};
  }
};

template <in_lanes Bare, class Spelled>
  requires std::is_lvalue_reference_v<Spelled>
struct ParameterOf<Bare, Spelled>
    : LaneParameter<std::remove_reference_t<Spelled>, Spelled, Role::required,
                    access_to<std::remove_reference_t<Spelled>>> {};

template <in_lanes T, class Spelled>
struct ParameterOf<T*, Spelled> : LaneParameter<T, T*, Role::optional, access_to<T>> {};

template <in_lanes T, class Spelled>
struct ParameterOf<Mut<T>, Spelled> : LaneParameter<T, Mut<T>, Role::required, Touch::on_demand> {};

template <class P>
concept TakesLanes = requires { typename Parameter<P>::Copy; };

/// Where in its block a column starts; 0 if it is not in lanes.
template <class P>
WEFT_INLINE std::size_t skew_of([[maybe_unused]] const void* column) noexcept {
  return TakesLanes<P> ? lane_of(column) : 0;
}

/// Any parameter's opened column, from a later row on. `rows` may have wrapped below 0.
template <class P, class Opened>
WEFT_INLINE Opened* advanced(Opened* column, [[maybe_unused]] std::size_t rows) noexcept {
  constexpr Term term = Parameter<P>::terms[0];
  if constexpr (TakesLanes<P>) {
    return Parameter<P>::advance(column, rows);
  } else if constexpr (requires { typename Parameter<P>::Element; }) {
    const bool absent = term.role == Role::optional && column == nullptr;
    return absent || is_tag<std::remove_const_t<Opened>>
               ? column
               : column + static_cast<std::ptrdiff_t>(rows);
  } else {
    return column;
  }
}

}  // namespace weft::detail
