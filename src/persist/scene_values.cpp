#include "persist/scene_values.hpp"

#include <algorithm>
#include <bitset>

#include "persist/json_source.hpp"
#include "persist/json_suggestion.hpp"
#include "persist/numbers.hpp"
#include "persist/refuse.hpp"
#include "persist/shapes.hpp"

namespace weft::detail {
namespace {

template <class Member>
const Member* find_by_any_name(std::span<const Member> members, const Type& type,
                               std::string_view name) noexcept {
  auto found = std::ranges::find(members, name, &Member::name);
  for (const Renamed& renamed : type.renamed) {
    if (found != members.end() || renamed.from != name) continue;
    name = renamed.to;
    found = std::ranges::find(members, name, &Member::name);
  }
  return found == members.end() ? nullptr : &*found;
}

template <class Member>
[[noreturn]] void fail_no_member(JsonValue json, std::span<const Member> members, const Type& type,
                                 std::string_view what, std::string_view name) {
  std::vector<std::string_view> names;
  names.reserve(members.size());
  for (const Member& member : members) names.push_back(member.name);
  json.fail(ErrorKind::absent,
            joined(type.name, " has no ", what, " ", in_quotes(name)) + suggest(name, names));
}

void read_whole_number(JsonValue json, const Value& value, const Type& integer) {
  const bool is_signed = saved_kind(integer) == Type::Kind::signed_integer;
  const std::uint64_t bits = read_integer(json, integer.size, is_signed);
  if (integer.kind == Type::Kind::boolean && bits > 1) json.fail_expected("0 or 1");
  if (integer.kind == Type::Kind::signed_integer) return value.set(static_cast<std::int64_t>(bits));
  value.set(read_number(&bits, integer.size));
}

void write_whole_number(JsonWriter& json, const ConstValue& value, const Type& integer) {
  if (integer.kind == Type::Kind::signed_integer) return json.signed_integer(value.as_signed());
  if (saved_kind(integer) == integer.kind) return json.unsigned_integer(value.as_unsigned());
  json.signed_integer(static_cast<std::int64_t>(sign_extended(value.as_unsigned(), integer.size)));
}

void read_enumeration(JsonValue json, const Value& value) {
  const Type& type = value.type();
  if (!is_word(json)) return read_whole_number(json, value, type.element());
  const std::string name = json.string();
  const Enumerator* found = find_by_any_name(type.enumerators, type, name);
  if (found == nullptr) fail_no_member(json, type.enumerators, type, "enumerator", name);
  value.set(found->name);
}

void read_fields(const ValueReader& reader, JsonValue json, const Value& value) {
  const Type& type = value.type();
  json.expect(JsonValue::Kind::object, type.fields.empty() ? "{}" : "an object of fields");
  std::bitset<256> given;
  json.each_member([&](std::string_view name, JsonValue member) {
    const Field* field = find_field(type, name);
    if (field == nullptr) fail_no_member(member, type.fields, type, "field", name);
    const auto index = static_cast<std::size_t>(field - type.fields.data());
    if (given.test(index)) {
      member.fail(ErrorKind::corrupt, joined(field->name, " is also given under another name"));
    }
    given.set(index);
    reader.read(member, value[index]);
  });
}

/// What the default value held does not show through.
void refill(const ValueReader& reader, JsonValue json, const Value& value, std::size_t count) {
  const Type& element = value.type().element();
  if (value.type().sequence.resize == nullptr) {
    if (count == 0 && value.size() == 0) return;
    json.fail(ErrorKind::misuse, joined(element.name, " has no default constructor"));
  }
  reader.allowance.spend(json, count, element.size);
  if (!reader.keeps_elements) value.resize(0);
  value.resize(count);
}

}  // namespace

bool FreshValue::possible(const TypeInfo& type) noexcept {
  const Type& contents = type.contents();
  return type.storage != Storage::unversioned &&
         (contents.construct != nullptr || contents.trivially_copyable);
}

const Field* find_field(const Type& type, std::string_view name) noexcept {
  return find_by_any_name(type.fields, type, name);
}

void ValueReader::read(JsonValue json, const Value& value) const {
  const Type& type = value.type();
  switch (type.kind) {
    using enum Type::Kind;
    case opaque:
      return json.expect(JsonValue::Kind::object, "{}");
    case boolean:
      return value.set(read_bool(json));
    case signed_integer:
    case unsigned_integer:
      return read_whole_number(json, value, type);
    case floating:
      return type.size == sizeof(float) ? value.set(read_float(json))
                                        : value.set(read_double(json));
    case enumeration:
      return read_enumeration(json, value);
    case string:
      return value.set(read_text(json));
    case Type::Kind::entity:
      return value.set(json.is_null() ? Entity{} : this->entity(json));
    case structure:
      return read_fields(*this, json, value);
    case optional:
      refill(*this, json, value, json.is_null() ? 0 : 1);
      if (!json.is_null()) read(read_present(json, type.element().kind), value[std::size_t{0}]);
      return;
    case array:
      expect_length(json, value.size());
      break;
    case vector:
      refill(*this, json, value, json.size());
      break;
  }
  std::size_t index = 0;
  json.each_element([&](JsonValue element) { read(element, value[index++]); });
}

void ValueWriter::write(const ConstValue& value) const {
  const Type& type = value.type();
  switch (type.kind) {
    using enum Type::Kind;
    case boolean:
      return json.boolean(value.as_bool());
    case signed_integer:
    case unsigned_integer:
      return write_whole_number(json, value, type);
    case floating:
      return type.size == sizeof(float) ? json.floating(static_cast<float>(value.as_double()))
                                        : json.floating(value.as_double());
    case enumeration:
      if (value.as_string().empty()) return write_whole_number(json, value, type.element());
      return json.text(value.as_string());
    case string:
      return json.text(value.as_string());
    case entity: {
      const std::string text = label(value.as_entity());
      return text.empty() ? json.null() : json.text(text);
    }
    case opaque:
    case structure:
      json.begin_object();
      for (std::size_t i = 0; i < type.fields.size(); ++i) {
        json.key(type.fields[i].name);
        write(value[i]);
      }
      return json.end();
    case optional: {
      if (value.size() == 0) return json.null();
      const ConstValue held = value[std::size_t{0}];
      const bool bare = held.type().kind == entity && !label(held.as_entity()).empty();
      if (bare || !may_be_null(held.type().kind)) return write(held);
      [[fallthrough]];
    }
    case array:
    case vector:
      json.begin_array();
      for (std::size_t i = 0, count = value.size(); i < count; ++i) write(value[i]);
      return json.end();
  }
}

}  // namespace weft::detail
