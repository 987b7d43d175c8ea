// `Storage::lanes`. A page is a series of blocks of 64 rows, and a block has one array for each
// number in the type, in the order of reflection. A row's fields are then close together, their
// offsets are constants, and no two arrays of floats among 16 lie a multiple of 4 KiB apart.
//
// A row is known by the address of its block, which is aligned to 64, plus its place in the block.
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weft/base/type.hpp"

namespace weft::detail {

inline constexpr std::size_t lane_rows = 64;
inline constexpr std::size_t largest_in_lanes = 256;

WEFT_INLINE std::size_t lane_of(const void* stored) noexcept {
  return reinterpret_cast<std::uintptr_t>(stored) % lane_rows;
}

/// The row that is `rows` after `stored`, in a page of values of this size.
WEFT_INLINE std::byte* lane_address(void* stored, std::size_t rows, std::size_t size) noexcept {
  const std::size_t row = lane_of(stored) + rows;
  return static_cast<std::byte*>(stored) - lane_of(stored) + (row - row % lane_rows) * size +
         row % lane_rows;
}

/// The same for any table type.
WEFT_INLINE std::byte* row_address(const TypeInfo& type, void* first, std::size_t rows) noexcept {
  return type.in_lanes() ? lane_address(first, rows, type.lifetime.size)
                         : static_cast<std::byte*>(first) + rows * type.lifetime.size;
}

/// Calls `visit` with each number within a value.
template <class T, class Visit>
WEFT_INLINE void for_each_number(T& value, Visit& visit) noexcept;

template <class T, class Visit, std::size_t... Is>
WEFT_INLINE void for_each_part(T& value, Visit& visit,
                               std::index_sequence<Is...> /*parts*/) noexcept {
  using Plain = std::remove_const_t<T>;
  if constexpr (Reflected<Plain>) {
    constexpr auto members = members_of<Plain>.members;
    (for_each_number(value.*std::integral_constant<decltype(std::get<Is>(members).member),
                                                   std::get<Is>(members).member>::value,
                     visit),
     ...);
  } else {
    (for_each_number(value[Is], visit), ...);
  }
}

template <class T, class Visit>
WEFT_INLINE void for_each_number(T& value, Visit& visit) noexcept {
  using Plain = std::remove_const_t<T>;
  if constexpr (kind_of<Plain>() == Type::Kind::structure) {
    for_each_part(value, visit, std::make_index_sequence<members_of<Plain>.size>{});
  } else if constexpr (kind_of<Plain>() == Type::Kind::array) {
    for_each_part(value, visit, std::make_index_sequence<sizeof(T) / sizeof(value[0])>{});
  } else {
    visit(value);
  }
}

struct LaneCensus {
  std::size_t lanes = 0;
  std::size_t bytes = 0;
  bool numbers = true;

  template <class T>
  constexpr void add() noexcept {
    if constexpr (kind_of<T>() == Type::Kind::structure) {
      add_fields<T>(std::make_index_sequence<members_of<T>.size>{});
    } else if constexpr (kind_of<T>() == Type::Kind::array) {
      using Item = typename SequenceOf<T>::Element;
      for (std::size_t size = 0; size < sizeof(T); size += sizeof(Item)) add<Item>();
    } else {
      ++lanes;
      bytes += sizeof(T);
      numbers = numbers && (std::is_arithmetic_v<T> || std::is_enum_v<T>);
    }
  }

  template <class T, std::size_t... Is>
  constexpr void add_fields(std::index_sequence<Is...> /*fields*/) noexcept {
    (add<FieldType<T, Is>>(), ...);
  }
};

template <bool OnlyNumber>
struct AnyInitialiser {
  template <class T>
    requires(!OnlyNumber || std::is_arithmetic_v<T> || std::is_enum_v<T>)
  operator T() const noexcept;  // NOLINT(*-explicit-*)
};

template <class T, std::size_t... Is>
constexpr bool has_further_field(std::index_sequence<Is...> /*listed*/) noexcept {
  return !std::is_aggregate_v<T> ||
         requires { T{AnyInitialiser<Is == Is>{}..., AnyInitialiser<false>{}}; };
}

template <class T>
constexpr bool fits_lanes() noexcept {
  if constexpr (Reflected<T> && std::is_trivially_copyable_v<T> &&
                std::is_default_constructible_v<T> && sizeof(T) <= largest_in_lanes &&
                alignof(T) <= lane_rows) {
    constexpr LaneCensus census = [] {
      LaneCensus counted;
      counted.add<T>();
      return counted;
    }();
    return census.numbers && (census.bytes == sizeof(T) ||
                              !has_further_field<T>(std::make_index_sequence<census.lanes>{}));
  }
  return false;
}

template <bool Loading>
struct LaneCopier {
  std::byte* lane;
  std::size_t row;

  template <class Number>
  WEFT_INLINE void operator()(Number& number) noexcept {
    auto& stored = reinterpret_cast<std::remove_const_t<Number>*>(lane)[row];
    if constexpr (Loading) {
      number = stored;
    } else {
      stored = number;
    }
    lane += lane_rows * sizeof(Number);
  }
};

/// A const `T` is stored, and any other is loaded.
template <class T>
WEFT_INLINE void copy_lanes(T& value, const void* block, std::size_t row) noexcept {
  if constexpr (fits_lanes<std::remove_const_t<T>>()) {
    LaneCopier<!std::is_const_v<T>> copier{static_cast<std::byte*>(const_cast<void*>(block)), row};
    for_each_number(value, copier);
  }
}

template <class T>
void load_lanes(void* value, const void* stored) noexcept {
  static_assert(fits_lanes<T>(),
                "weft: Storage::lanes needs a plain struct of up to 256 bytes whose fields are all "
                "listed in WEFT_REFLECT, and are numbers, enums, or arrays or structs of them");
  copy_lanes(*static_cast<T*>(value), static_cast<const std::byte*>(stored) - lane_of(stored),
             lane_of(stored));
}

template <class T>
void store_lanes(void* stored, const void* value) noexcept {
  copy_lanes(*static_cast<const T*>(value), static_cast<std::byte*>(stored) - lane_of(stored),
             lane_of(stored));
}

template <class T>
WEFT_INLINE T from_lanes(const void* stored) noexcept {
  T value{};
  load_lanes<T>(&value, stored);
  return value;
}

/// What is stored for a versioned type, as one whole value: itself, or a copy out of lanes.
class WholeValue {
 public:
  WholeValue(const TypeInfo& type, const void* stored) noexcept : value_(stored) {
    if (!type.in_lanes() || stored == nullptr) return;
    type.lanes.load(copy_, stored);
    value_ = copy_;
  }
  WholeValue(const WholeValue&) = delete;
  WholeValue& operator=(const WholeValue&) = delete;

  [[nodiscard]] const void* get() const noexcept { return value_; }

 private:
  alignas(lane_rows) std::byte copy_[largest_in_lanes];
  const void* value_;
};

/// For wherever a reference to a component is handed out.
template <class T>
constexpr bool check_addressable() noexcept {
  static_assert(!in_lanes<T>,
                "weft: a component in lanes has no address outside a pass; read it with "
                "value<T>(entity), and write it with add");
  return !in_lanes<T>;
}

}  // namespace weft::detail
