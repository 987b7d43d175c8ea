#include "weft/persist/saved_value.hpp"

#include <algorithm>

#include "persist/numbers.hpp"
#include "persist/refuse.hpp"
#include "persist/shapes.hpp"
#include "weft/base/value.hpp"

namespace weft {
namespace {

[[noreturn]] void fail_saved_kind(const SavedValue& value, std::string_view wanted) {
  detail::refuse(ErrorKind::misuse, "the saved value is ", detail::kind_name(value.kind()),
                 ", not ", wanted);
}

void append_saved_text(std::string& text, const SavedValue& value, std::size_t depth) {
  using enum Type::Kind;
  constexpr std::size_t most_elements = 64;
  constexpr std::size_t most_levels = 16;
  const Type::Kind kind = value.kind();
  if (kind == optional && value.size() == 0) {
    text += "none";
  } else if (kind == optional) {
    append_saved_text(text, value[0], depth);
  } else if (kind != structure && kind != array && kind != vector) {
    text += value.text();
  } else if (depth == most_levels) {
    text += "...";
  } else {
    text += kind == structure ? '{' : '[';
    value.each([&](std::size_t index, const SavedValue& part) {
      if (kind != structure && index >= most_elements) {
        if (index == most_elements) text += detail::joined(", ", value.size() - index, " more");
        return;
      }
      if (index != 0) text += ", ";
      if (kind == structure) text.append(value.shape().fields[index].name).append(": ");
      append_saved_text(text, part, depth + 1);
    });
    text += kind == structure ? '}' : ']';
  }
}

}  // namespace

void detail::append_number(std::vector<std::byte>& bytes, std::uint64_t bits, std::size_t size) {
  const auto* first = reinterpret_cast<const std::byte*>(&bits);
  for (std::size_t i = 0; i < size; ++i) bytes.push_back(first[i]);
}

std::size_t SavedValue::size() const noexcept {
  using enum Type::Kind;
  if (kind() == structure) return shape_->fields.size();
  if (kind() == array) return shape_->size;
  if (kind() != vector && kind() != optional) return 0;
  return static_cast<std::size_t>(detail::read_number(bytes_, detail::length_bytes(kind())));
}

const std::byte* SavedValue::first_part() const noexcept {
  return bytes_ + detail::length_bytes(kind());
}

std::span<const std::byte> SavedValue::bytes() const noexcept {
  if (shape_->fixed) return {bytes_, shape_->least_bytes};
  const std::byte* end = first_part();
  if (kind() == Type::Kind::string) return {bytes_, end + detail::read_number(bytes_, 4)};
  const std::size_t count = size();
  if (kind() != Type::Kind::structure && shapes_[shape_->element].fixed) {
    return {bytes_, end + count * shapes_[shape_->element].least_bytes};
  }
  for (std::size_t index = 0; index < count; ++index) {
    end += SavedValue(shapes_, shape_of_part(index), end).bytes().size();
  }
  return {bytes_, end};
}

SavedValue SavedValue::operator[](std::size_t index) const {
  if (index >= size()) {
    detail::refuse(ErrorKind::absent, "the saved value has ", size(), " parts, so none is at ",
                   index);
  }
  const std::byte* next = first_part();
  if (kind() != Type::Kind::structure && shapes_[shape_->element].fixed) {
    next += index * shapes_[shape_->element].least_bytes;
  } else {
    for (std::size_t i = 0; i < index; ++i) {
      next += SavedValue(shapes_, shape_of_part(i), next).bytes().size();
    }
  }
  return {shapes_, shape_of_part(index), next};
}

SavedValue SavedValue::operator[](std::string_view field) const {
  if (kind() != Type::Kind::structure) fail_saved_kind(*this, "a struct");
  const auto found = std::ranges::find(shape_->fields, field, &detail::SavedField::name);
  if (found == shape_->fields.end()) {
    detail::refuse(ErrorKind::absent, "the saved ", shape_->name, " has no field ", field);
  }
  return (*this)[static_cast<std::size_t>(found - shape_->fields.begin())];
}

bool SavedValue::has(std::string_view field) const noexcept {
  return std::ranges::count(shape_->fields, field, &detail::SavedField::name) != 0;
}

std::uint64_t SavedValue::bits() const noexcept {
  const detail::SavedShape& held = number();
  if (!detail::is_scalar(held.kind)) return 0;
  const std::uint64_t raw = detail::read_number(bytes_, held.least_bytes);
  return held.kind == Type::Kind::signed_integer ? detail::sign_extended(raw, held.size) : raw;
}

bool SavedValue::as_bool() const {
  if (kind() != Type::Kind::boolean) fail_saved_kind(*this, "a bool");
  return bits() != 0;
}

std::int64_t SavedValue::as_signed() const {
  if (kind() != Type::Kind::enumeration && !detail::is_integer(kind())) {
    fail_saved_kind(*this, "an integer");
  }
  const auto value = static_cast<std::int64_t>(bits());
  if (value < 0 && number().kind != Type::Kind::signed_integer) {
    detail::refuse(ErrorKind::limit, "the saved ", bits(), " does not fit a signed integer");
  }
  return value;
}

std::uint64_t SavedValue::as_unsigned() const {
  if (number().kind != Type::Kind::unsigned_integer && as_signed() < 0) {
    detail::refuse(ErrorKind::limit, "the saved ", text(), " does not fit an unsigned integer");
  }
  return bits();
}

double SavedValue::as_double() const {
  if (kind() == Type::Kind::signed_integer) return static_cast<double>(as_signed());
  if (kind() == Type::Kind::unsigned_integer) return static_cast<double>(bits());
  if (kind() != Type::Kind::floating) fail_saved_kind(*this, "a number");
  if (shape_->size == 8) return std::bit_cast<double>(bits());
  return static_cast<double>(std::bit_cast<float>(static_cast<std::uint32_t>(bits())));
}

std::string_view SavedValue::as_string() const {
  if (kind() == Type::Kind::enumeration) {
    const auto found =
        std::ranges::find(shape_->enumerators, bits(), &detail::SavedEnumerator::bits);
    return found == shape_->enumerators.end() ? std::string_view() : found->name;
  }
  if (kind() != Type::Kind::string) fail_saved_kind(*this, "a string");
  return {reinterpret_cast<const char*>(first_part()), bytes().size() - 4};
}

Entity SavedValue::as_entity() const {
  if (kind() != Type::Kind::entity) fail_saved_kind(*this, "an entity");
  return Entity::from_bits(bits());
}

std::string SavedValue::text() const {
  using enum Type::Kind;
  if (kind() == enumeration && !as_string().empty()) return std::string(as_string());
  switch (number().kind) {
    case boolean:
      return bits() != 0 ? "true" : "false";
    case signed_integer:
      return std::to_string(as_signed());
    case unsigned_integer:
      return std::to_string(bits());
    case floating:
      return shape_->size == 8 ? ConstValue::of(as_double()).text()
                               : ConstValue::of(static_cast<float>(as_double())).text();
    case string:
      return ConstValue::of(std::string(as_string())).text();
    case entity:
      return ConstValue::of(as_entity()).text();
    default:
      std::string whole;
      append_saved_text(whole, *this, 0);
      return whole;
  }
}

}  // namespace weft
