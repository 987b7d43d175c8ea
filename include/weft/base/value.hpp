#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "weft/base/type.hpp"

namespace weft {

class ConstValue;
class Value;

namespace detail {

/// What is stored for a component, which may be in lanes.
Value stored_value(const TypeInfo& type, void* stored) noexcept;

}  // namespace detail

/// Refers to a value of any type, for reading. A call that does not suit the type is an `Error`.
class ConstValue {
 public:
  ConstValue(const Type& type, const void* data) noexcept
      : type_(&type), data_(const_cast<void*>(data)) {}
  template <class T>
  [[nodiscard]] static ConstValue of(const T& value) noexcept {
    return {type_of<T>(), __builtin_addressof(value)};
  }

  [[nodiscard]] const Type& type() const noexcept { return *type_; }

  /// How many fields or elements it has.
  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] ConstValue operator[](std::size_t index) const;
  /// By a path of field names and indices, such as `wheels[2].radius`.
  [[nodiscard]] ConstValue operator[](std::string_view path) const;

  [[nodiscard]] bool as_bool() const;
  /// These two take an integer or an enum, and fail if it does not fit.
  [[nodiscard]] std::int64_t as_signed() const;
  [[nodiscard]] std::uint64_t as_unsigned() const;
  /// Any number.
  [[nodiscard]] double as_double() const;
  /// A string, or the name of an enumerator: empty if the value has none.
  [[nodiscard]] std::string_view as_string() const;
  [[nodiscard]] Entity as_entity() const;

  /// For people, as in `{x: 1, tags: ["a"]}`. It shows 64 elements of a list and 16 levels.
  [[nodiscard]] std::string text() const;

 protected:
  friend Value detail::stored_value(const detail::TypeInfo& type, void* stored) noexcept;

  static constexpr std::size_t no_bit = ~std::size_t{0};

  [[nodiscard]] ConstValue part_in_lanes(std::size_t index) const noexcept;

  const Type* type_;
  void* data_;
  std::size_t bit_ = no_bit;  ///< If set, `data_` is a `std::vector<bool>`.
  bool in_lanes_ = false;     ///< `data_` is a row of its first lane.
};

/// The same, for writing too. A value that the type cannot hold is an `Error`, and changes nothing.
class Value : public ConstValue {
 public:
  Value(const Type& type, void* data) noexcept : ConstValue(type, data) {}
  template <class T>
    requires(!std::is_const_v<T>)
  [[nodiscard]] static Value of(T& value) noexcept {
    return {type_of<T>(), __builtin_addressof(value)};
  }

  [[nodiscard]] Value operator[](std::size_t index) const {
    return Value(ConstValue::operator[](index));
  }
  [[nodiscard]] Value operator[](std::string_view path) const {
    return Value(ConstValue::operator[](path));
  }

  /// A bool for a bool. Any other number for a floating type, and a whole one for an integer or
  /// enum.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  void set(Number number) const {
    if constexpr (std::is_same_v<Number, bool>) {
      set_bool(number);
    } else if constexpr (std::is_floating_point_v<Number>) {
      set_double(static_cast<double>(number));
    } else {
      set_integer(static_cast<std::uint64_t>(number),
                  std::is_signed_v<Number> && static_cast<std::int64_t>(number) < 0);
    }
  }
  /// A string, or an enumerator by name.
  void set(std::string_view text) const;
  void set(Entity entity) const;

  /// For a vector, or with 0 or 1 an optional. New elements have default values.
  void resize(std::size_t size) const;

 private:
  explicit Value(const ConstValue& part) noexcept : ConstValue(part) {}

  void set_bool(bool value) const;
  void set_double(double value) const;
  void set_integer(std::uint64_t bits, bool negative) const;
};

}  // namespace weft
