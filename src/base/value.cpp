#include "weft/base/value.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "base/fail.hpp"
#include "weft/base/lanes.hpp"

namespace weft {
namespace {

using detail::fail;
using Kind = Type::Kind;

[[noreturn]] void fail_kind(const Type& type, std::string_view wanted) {
  fail(ErrorKind::misuse, "a ", type.name, " is not ", wanted,
       type.kind == Kind::opaque ? "; give it WEFT_REFLECT" : "");
}

void expect(const Type& type, Kind kind, std::string_view wanted) {
  if (type.kind != kind) fail_kind(type, wanted);
}

/// The type itself, or an enum's underlying one.
const Type& integer_in(const Type& type) {
  const Type& integer = type.kind == Kind::enumeration ? type.element() : type;
  const bool counts =
      integer.kind == Kind::signed_integer || integer.kind == Kind::unsigned_integer;
  if (!counts && type.kind != Kind::enumeration) fail_kind(type, "an integer");
  return integer;
}

template <class Use>
auto with_unsigned(std::size_t size, const Use& use) {
  if (size == 1) return use(std::uint8_t{});
  if (size == 2) return use(std::uint16_t{});
  return size == 4 ? use(std::uint32_t{}) : use(std::uint64_t{});
}

struct Integer {
  std::uint64_t bits;  ///< With the sign extended.
  bool negative;

  [[nodiscard]] std::string text() const {
    return negative ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits);
  }
};

Integer read_integer(const Type& type, const void* data) {
  const Type& integer = integer_in(type);
  const std::uint64_t bits = with_unsigned(integer.size, [&](auto word) -> std::uint64_t {
    std::memcpy(&word, data, sizeof(word));
    return word;
  });
  const std::uint64_t sign = std::uint64_t{1} << (8 * integer.size - 1);
  if (integer.kind != Kind::signed_integer || (bits & sign) == 0) return {bits, false};
  return {bits | ~(sign - 1), true};
}

bool fits(const Type& integer, Integer value) noexcept {
  const bool is_signed = integer.kind == Kind::signed_integer;
  const std::size_t width =
      integer.kind == Kind::boolean ? 1 : 8 * integer.size - (is_signed ? 1 : 0);
  if (value.negative) return is_signed && ~value.bits >> width == 0;
  return width == 64 || value.bits >> width == 0;
}

[[noreturn]] void fail_range(std::string_view value, std::string_view type) {
  fail(ErrorKind::limit, value, " does not fit in the type ", type);
}

/// Lists the names, so that a misspelling is easy to see.
template <class Member>
const Member& find_member(std::span<const Member> members, std::string_view name,
                          const Type& type) {
  const auto found = std::ranges::find(members, name, &Member::name);
  if (found != members.end()) return *found;
  detail::Message known;
  for (const Member& member : members) {
    known.append(&member == members.data() ? "; it has " : ", ");
    known.append(member.name);
  }
  fail(ErrorKind::absent, type.name, " has no \"", name.substr(0, 100), "\"", known.text());
}

/// How many bytes its numbers have.
std::size_t lane_bytes(const Type& type) noexcept {
  if (type.kind == Kind::array) return type.size / type.element().size * lane_bytes(type.element());
  if (type.kind != Kind::structure) return type.size;
  std::size_t bytes = 0;
  for (const Field& field : type.fields) bytes += lane_bytes(field.type());
  return bytes;
}

}  // namespace

Value detail::stored_value(const TypeInfo& type, void* stored) noexcept {
  Value value(type.contents(),
              type.storage == Storage::unversioned ? *static_cast<void**>(stored) : stored);
  value.in_lanes_ = type.in_lanes();
  return value;
}

ConstValue ConstValue::part_in_lanes(std::size_t index) const noexcept {
  const bool listed = type_->kind == Kind::array;
  ConstValue part(listed ? type_->element() : type_->fields[index].type(), nullptr);
  std::size_t skipped = listed ? index * lane_bytes(*part.type_) : 0;
  for (std::size_t i = 0; !listed && i < index; ++i) skipped += lane_bytes(type_->fields[i].type());
  part.in_lanes_ = part.type_->kind == Kind::array || part.type_->kind == Kind::structure;
  part.data_ = static_cast<std::byte*>(data_) + skipped * detail::lane_rows +
               (part.in_lanes_ ? 0 : detail::lane_of(data_) * (part.type_->size - 1));
  return part;
}

std::size_t ConstValue::size() const noexcept {
  if (in_lanes_ && type_->kind == Kind::array) return type_->size / type_->element().size;
  return type_->sequence.length != nullptr ? type_->sequence.length(data_) : type_->fields.size();
}

ConstValue ConstValue::operator[](std::size_t index) const {
  if (type_->kind != Kind::structure && type_->sequence.length == nullptr) {
    fail_kind(*type_, "a struct or a list");
  }
  if (index >= size()) {
    fail(ErrorKind::absent, "index ", index, " is past the end of a ", type_->name, " of size ",
         size());
  }
  if (in_lanes_) return part_in_lanes(index);
  if (type_->kind == Kind::structure) {
    return {type_->fields[index].type(), type_->fields[index].locate(data_)};
  }
  ConstValue part(type_->element(), data_);
  if (type_->sequence.first == nullptr) {
    part.bit_ = index;
  } else {
    part.data_ = static_cast<std::byte*>(type_->sequence.first(data_)) + index * part.type_->size;
  }
  return part;
}

ConstValue ConstValue::operator[](std::string_view path) const {
  ConstValue part = *this;
  for (std::string_view rest = path; !rest.empty();) {
    if (rest.starts_with('[')) {
      std::size_t index = 0;
      const auto [end, error] = std::from_chars(rest.data() + 1, rest.data() + rest.size(), index);
      rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
      if (error != std::errc() || !rest.starts_with(']')) {
        fail(ErrorKind::misuse, "the path \"", path.substr(0, 300), "\" has a malformed index");
      }
      rest.remove_prefix(1);
      part = part[index];
      continue;
    }
    if (rest.size() != path.size() && rest.starts_with('.')) rest.remove_prefix(1);
    const std::string_view name = rest.substr(0, rest.find_first_of(".["));
    rest.remove_prefix(name.size());
    expect(part.type(), Kind::structure, "a struct with fields");
    const Field& field = find_member(part.type().fields, name, part.type());
    part = part[static_cast<std::size_t>(&field - part.type().fields.data())];
  }
  return part;
}

bool ConstValue::as_bool() const {
  expect(*type_, Kind::boolean, "a bool");
  if (bit_ != no_bit) return (*static_cast<const std::vector<bool>*>(data_))[bit_];
  return *static_cast<const bool*>(data_);
}

std::int64_t ConstValue::as_signed() const {
  const Integer value = read_integer(*type_, data_);
  if (!fits(type_of<std::int64_t>(), value)) fail_range(value.text(), "std::int64_t");
  return static_cast<std::int64_t>(value.bits);
}

std::uint64_t ConstValue::as_unsigned() const {
  const Integer value = read_integer(*type_, data_);
  if (value.negative) fail_range(value.text(), "std::uint64_t");
  return value.bits;
}

double ConstValue::as_double() const {
  if (type_->kind == Kind::floating) {
    return type_->size == sizeof(float) ? *static_cast<const float*>(data_)
                                        : *static_cast<const double*>(data_);
  }
  if (type_->kind != Kind::signed_integer && type_->kind != Kind::unsigned_integer)
    fail_kind(*type_, "a number");
  const Integer value = read_integer(*type_, data_);
  return value.negative ? static_cast<double>(static_cast<std::int64_t>(value.bits))
                        : static_cast<double>(value.bits);
}

std::string_view ConstValue::as_string() const {
  if (type_->kind == Kind::enumeration) {
    const auto found =
        std::ranges::find(type_->enumerators, read_integer(*type_, data_).bits, &Enumerator::bits);
    return found == type_->enumerators.end() ? std::string_view() : found->name;
  }
  expect(*type_, Kind::string, "a string or an enum");
  return *static_cast<const std::string*>(data_);
}

Entity ConstValue::as_entity() const {
  expect(*type_, Kind::entity, "an Entity or a Ref");
  return *static_cast<const Entity*>(data_);
}

void Value::set_bool(bool value) const {
  expect(*type_, Kind::boolean, "a bool");
  if (bit_ != no_bit) {
    (*static_cast<std::vector<bool>*>(data_))[bit_] = value;
  } else {
    *static_cast<bool*>(data_) = value;
  }
}

void Value::set_double(double value) const {
  const auto refuse = [&] { fail_range(ConstValue::of(value).text(), type_->name); };
  if (type_->kind != Kind::floating) {
    integer_in(*type_);
    if (value != std::trunc(value) || value < -0x1p63 || value >= 0x1p64) refuse();
    set_integer(value < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                          : static_cast<std::uint64_t>(value),
                value < 0);
  } else if (type_->size == sizeof(double)) {
    *static_cast<double*>(data_) = value;
  } else {
    // Up to half a step past the largest float still rounds to it.
    if (std::isfinite(value) && std::abs(value) >= 0x1.ffffffp127) refuse();
    *static_cast<float*>(data_) = static_cast<float>(value);
  }
}

void Value::set_integer(std::uint64_t bits, bool negative) const {
  if (type_->kind == Kind::floating) {
    set_double(negative ? static_cast<double>(static_cast<std::int64_t>(bits))
                        : static_cast<double>(bits));
    return;
  }
  const Type& integer = integer_in(*type_);
  if (!fits(integer, {bits, negative})) fail_range(Integer{bits, negative}.text(), type_->name);
  with_unsigned(integer.size, [&](auto word) {
    word = static_cast<decltype(word)>(bits);
    std::memcpy(data_, &word, sizeof(word));
  });
}

void Value::set(std::string_view text) const {
  if (type_->kind == Kind::enumeration) {
    const std::uint64_t bits = find_member(type_->enumerators, text, *type_).bits;
    set_integer(bits, type_->element().kind == Kind::signed_integer && bits >> 63 != 0);
    return;
  }
  expect(*type_, Kind::string, "a string or an enum");
  *static_cast<std::string*>(data_) = text;
}

void Value::set(Entity entity) const {
  expect(*type_, Kind::entity, "an Entity or a Ref");
  *static_cast<Entity*>(data_) = entity;
}

void Value::resize(std::size_t size) const {
  if (type_->sequence.resize == nullptr) {
    fail_kind(*type_, "a vector or an optional of a type with a default value");
  }
  if (type_->kind == Kind::optional && size > 1) {
    fail(ErrorKind::limit, "an optional has at most 1 element, not ", size);
  }
  type_->sequence.resize(data_, size);
}

}  // namespace weft
