// Whether two values are the same: by reflected fields, else by `==`, else by bytes less padding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "weft/base/entity.hpp"
#include "weft/base/type.hpp"

namespace weft::detail {

template <class T>
constexpr bool find_equals() noexcept;

template <class T>
inline constexpr bool parts_have_equals = true;
template <class T>
  requires requires { typename T::value_type; } && (!std::is_same_v<typename T::value_type, T>)
inline constexpr bool parts_have_equals<T> =
    find_equals<std::remove_const_t<typename T::value_type>>();
template <class... Ts>
inline constexpr bool parts_have_equals<std::tuple<Ts...>> =
    (find_equals<std::remove_cvref_t<Ts>>() && ...);
template <class A, class B>
inline constexpr bool parts_have_equals<std::pair<A, B>> = parts_have_equals<std::tuple<A, B>>;

/// Not by `a == b`, which a conversion to a number would satisfy too. And a container claims an
/// `==` whether or not its elements have one.
template <class T>
constexpr bool find_equals() noexcept {
  if constexpr (std::is_scalar_v<T> ||
                requires(const T& a) { static_cast<bool>(a.operator==(a)); }) {
    return true;
  } else if constexpr (requires(const T& a) { static_cast<bool>(operator==(a, a)); }) {
    return parts_have_equals<T>;
  } else {
    return false;
  }
}

template <class T>
concept HasEquals = find_equals<T>();

template <class T>
concept Comparable = is_tag<T> || kind_of<T>() != Type::Kind::opaque || HasEquals<T> ||
                     std::is_trivially_copyable_v<T>;

#if defined(__clang__)

/// clang cannot clear padding, but it can list a struct's fields. They are not read, and may be
/// packed.
struct FieldMarker {
  unsigned char* mask;  ///< Also the object whose fields are listed.
  std::size_t size;
  bool marking = true;
  bool has_bit_fields = false;
  std::uint64_t bit_fields = 0;  ///< A hash of their values, since they have no address.

  template <class T>
  [[clang::no_sanitize("undefined")]] void visit(const T& value) noexcept {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(__builtin_addressof(value)) -
                               reinterpret_cast<std::uintptr_t>(mask);
    if constexpr (std::is_array_v<T>) {
      for (const auto& element : value) visit(element);
    } else if constexpr (std::is_class_v<T> || std::is_union_v<T>) {
      __builtin_dump_struct(__builtin_addressof(value), *this);
    } else if (marking && offset < size) {
      constexpr bool extended = std::is_same_v<T, long double> && __LDBL_MANT_DIG__ == 64;
      std::memset(mask + offset, 0xff, extended ? 10 : sizeof(T));
    }
  }

  template <class... Arguments>
  [[clang::no_sanitize("undefined")]] void operator()(std::string_view format,
                                                      Arguments&&... arguments) noexcept {
    if (!format.ends_with('\n') || format.find('=') == format.npos) return;
    std::size_t index = 0;
    const bool bit_field = format.find(':') != format.npos;
    ((++index == sizeof...(Arguments) ? field(static_cast<Arguments&&>(arguments), bit_field)
                                      : void()),
     ...);
  }

  /// An array, or a class that is no aggregate, comes as its address.
  template <class Argument>
  [[clang::no_sanitize("undefined")]] void field(Argument&& argument, bool bit_field) noexcept {
    using Value = std::remove_cvref_t<Argument>;
    if constexpr (std::is_pointer_v<Argument>) {
      visit(*argument);
    } else if (!bit_field) {
      visit(argument);
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      has_bit_fields = true;
      bit_fields = mix(bit_fields) + static_cast<std::uint64_t>(argument);
    }
  }
};

template <class T>
void find_value_bits(unsigned char* mask) noexcept {
  const auto survey = [&](bool marking) {
    FieldMarker marker{mask, sizeof(T), marking};
    marker.visit(*reinterpret_cast<const T*>(mask));
    return marker;
  };
  if (!survey(true).has_bit_fields) return;
  for (std::size_t bit = 0; bit < 8 * sizeof(T); ++bit) {
    const unsigned char before = mask[bit / 8];
    if ((before >> bit % 8 & 1) != 0) continue;
    const std::uint64_t values = survey(false).bit_fields;
    mask[bit / 8] = static_cast<unsigned char>(before | 1U << bit % 8);
    if (survey(false).bit_fields == values) mask[bit / 8] = before;
  }
}

#else

template <class T>
void find_value_bits(unsigned char* mask) noexcept {
  std::memset(mask, 0xff, sizeof(T));
#if defined(__GNUC__)
  __builtin_clear_padding(reinterpret_cast<T*>(mask));
#endif
}

#endif

template <class T>
bool same_bytes(const void* a, const void* b) noexcept {
  if constexpr (std::has_unique_object_representations_v<T>) {
    return std::memcmp(a, b, sizeof(T)) == 0;
  } else {
    alignas(T) static unsigned char mask[sizeof(T)];
    [[maybe_unused]] static const bool found = (find_value_bits<T>(mask), true);
    const auto* first = static_cast<const unsigned char*>(a);
    const auto* second = static_cast<const unsigned char*>(b);
    int differing = 0;
    for (std::size_t i = 0; i < sizeof(T); ++i) differing |= (first[i] ^ second[i]) & mask[i];
    return differing == 0;
  }
}

/// For a type that can be a reflected field. Numbers are compared by their bits, but all NaNs are
/// alike.
template <class T>
bool same_contents(const T& a, const T& b) noexcept {
  constexpr Type::Kind kind = kind_of<T>();
  if constexpr (kind == Type::Kind::structure) {
    return std::apply(
        [&](auto... fields) { return (same_contents(a.*fields.member, b.*fields.member) && ...); },
        members_of<T>.members);
  } else if constexpr (kind == Type::Kind::optional) {
    return a && b ? same_contents(*a, *b) : !a && !b;
  } else if constexpr (kind == Type::Kind::array || kind == Type::Kind::vector) {
    bool same = std::size(a) == std::size(b);
    for (std::size_t i = 0; same && i < std::size(a); ++i) {
      same = same_contents<typename SequenceOf<T>::Element>(a[i], b[i]);
    }
    return same;
  } else if constexpr (kind == Type::Kind::floating) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    return __builtin_bit_cast(Bits, a) == __builtin_bit_cast(Bits, b) ||
           (__builtin_isnan(a) && __builtin_isnan(b));
  } else {
    return a == b;
  }
}

template <Comparable T>
bool same_value(const void* a, const void* b) {
  if constexpr (kind_of<T>() != Type::Kind::opaque) {
    return same_contents(*static_cast<const T*>(a), *static_cast<const T*>(b));
  } else {
    if constexpr (HasEquals<T>) {
      if (*static_cast<const T*>(a) == *static_cast<const T*>(b)) return true;
    }
    // After `==` too: a NaN that nothing wrote is no change.
    if constexpr (std::is_trivially_copyable_v<T>) return same_bytes<T>(a, b);
    return false;
  }
}

using Equality = bool (*)(const void* a, const void* b);

/// Null for a type with no values to compare, or no way to compare them.
template <class T>
constexpr Equality equality_of() noexcept {
  if constexpr (Comparable<T> && !is_tag<T> && !is_unversioned<T>) return &same_value<T>;
  return nullptr;
}

}  // namespace weft::detail
