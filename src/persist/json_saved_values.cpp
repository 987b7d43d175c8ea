#include "persist/json_saved_values.hpp"

#include <bit>

#include "persist/json_source.hpp"
#include "persist/json_suggestion.hpp"
#include "persist/refuse.hpp"
#include "persist/scene_values.hpp"
#include "persist/shapes.hpp"

namespace weft::detail {
namespace {

/// The JSON of a part of a type's default value, or nothing. An empty step leads to an element.
std::string default_json(const TypeInfo* type, std::span<const std::string_view> steps) {
  if (type == nullptr || !FreshValue::possible(*type)) return {};
  const FreshValue whole(*type);
  Value part = whole.value();
  for (const std::string_view step : steps) {
    const Type& held = part.type();
    if (const Field* field = find_field(held, step)) {
      part = part[field->name];
      continue;
    }
    if (step.empty() && held.sequence.resize != nullptr) {
      part.resize(0);
      part.resize(1);
    }
    if (!step.empty() || !is_sequence(held.kind) || part.size() == 0) return {};
    part = part[std::size_t{0}];
  }
  JsonWriter json;
  ValueWriter{json, [](Entity entity) { return entity ? joined(entity) : ""; }}.write(part);
  return json.finish();
}

}  // namespace

void SavedValueReader::append(JsonValue json, const SavedType& type, SavedValues& values) {
  ++values.count;
  if (type.shape == none) {
    json.expect(JsonValue::Kind::object, "{}");
    return json.allow_only({});
  }
  path_.assign(1, type.name);
  const std::size_t before = values.bytes.size();
  read(json, shapes_[type.shape], values.bytes);
  if (has_no_bytes(shapes_, type.shape)) values.bytes.resize(before);
}

void SavedValueReader::read(JsonValue json, const SavedShape& shape,
                            std::vector<std::byte>& bytes) {
  if (path_.size() > max_value_depth + 1) {
    json.fail(ErrorKind::limit, joined("a value nests at most ", max_value_depth, " levels deep"));
  }
  const auto number = [&](std::uint64_t bits) {
    allowance_.spend(json, 1, shape.least_bytes);
    append_number(bytes, bits, shape.least_bytes);
  };
  switch (shape.kind) {
    using enum Type::Kind;
    case boolean:
      return number(read_bool(json) ? 1 : 0);
    case signed_integer:
    case unsigned_integer:
      return number(read_integer(json, shape.size, shape.kind == signed_integer));
    case floating:
      return number(shape.size == 4 ? std::bit_cast<std::uint32_t>(read_float(json))
                                    : std::bit_cast<std::uint64_t>(read_double(json)));
    case entity:
      return number(read_id(json).bits());
    case enumeration:
      return number(read_enumeration(json, shape));
    case string: {
      const std::string text = read_text(json);
      number(text.size());
      allowance_.spend(json, 1, text.size());
      const auto letters = std::as_bytes(std::span(text));
      bytes.insert(bytes.end(), letters.begin(), letters.end());
      return;
    }
    case structure:
      return read_struct(json, shape, bytes);
    default:
      return read_list(json, shape, bytes);
  }
}

std::uint64_t SavedValueReader::read_enumeration(JsonValue json, const SavedShape& shape) {
  if (!is_word(json)) {
    const SavedShape& held = shapes_[shape.element];
    return read_integer(json, held.least_bytes, held.kind == Type::Kind::signed_integer);
  }
  const std::string name = json.string();
  const std::uint32_t place = find_member(shape, name);
  if (place == none) fail_member(json, shape, name);
  return shape.enumerators[place].bits;
}

void SavedValueReader::read_struct(JsonValue json, const SavedShape& shape,
                                   std::vector<std::byte>& bytes) {
  const std::size_t first = members_.size();
  const std::size_t count = shape.fields.size();
  members_.resize(first + count);
  std::size_t next = 0;
  json.each_member([&](std::string_view name, JsonValue member) {
    const bool in_order = next < count && shape.fields[next].name == name;
    const std::size_t place = in_order ? next++ : find_member(shape, name);
    if (place != none) {
      members_[first + place] = member;
    } else if (loader_ == nullptr) {
      fail_member(member, shape, name);
    } else if (unknown_.insert(joined(shape.name, ".", name)).second) {
      allowance_.spend(member, 1, 700);  // The most that such a name takes.
    }
  });
  for (std::size_t i = 0; i < count; ++i) {
    path_.push_back(shape.fields[i].name);
    const SavedShape& field = shapes_[shape.fields[i].shape];
    if (const std::optional<JsonValue> member = members_[first + i]) {
      read(*member, field, bytes);
    } else {
      const std::vector<std::byte>& fallback = default_bytes(json, field);
      allowance_.spend(json, 1, fallback.size());
      bytes.insert(bytes.end(), fallback.begin(), fallback.end());
    }
    path_.pop_back();
  }
  members_.resize(first);
  if (count == 0) bytes.push_back({});
}

void SavedValueReader::read_list(JsonValue json, const SavedShape& shape,
                                 std::vector<std::byte>& bytes) {
  const SavedShape& element = shapes_[shape.element];
  path_.emplace_back();
  if (shape.kind == Type::Kind::optional) {
    append_number(bytes, json.is_null() ? 0 : 1, 1);
    if (!json.is_null()) read(read_present(json, element.kind), element, bytes);
  } else {
    if (shape.kind == Type::Kind::array) {
      expect_length(json, shape.size);
      if (shape.size == 0) bytes.push_back({});
    } else {
      allowance_.check(json, json.size(), element.least_bytes);
      append_number(bytes, json.size(), length_bytes(shape.kind));
    }
    json.each_element([&](JsonValue part) { read(part, element, bytes); });
  }
  path_.pop_back();
}

std::uint32_t SavedValueReader::find_member(const SavedShape& shape, std::string_view name) {
  const auto [entry, fresh] = places_.try_emplace(&shape);
  auto& places = entry->second;
  if (fresh) {
    std::uint32_t place = 0;
    for (const SavedField& field : shape.fields) places.emplace(field.name, place++);
    for (const SavedEnumerator& value : shape.enumerators) places.emplace(value.name, place++);
  }
  const auto found = places.find(name);
  return found == places.end() ? none : found->second;
}

void SavedValueReader::fail_member(JsonValue json, const SavedShape& shape, std::string_view name) {
  std::vector<std::string_view> names;
  for (const auto& [known, place] : places_[&shape]) names.push_back(known);
  const char* what = shape.kind == Type::Kind::structure ? " has no field " : " has no enumerator ";
  json.fail(ErrorKind::absent, joined(shape.name, what, in_quotes(name)) + suggest(name, names));
}

const std::vector<std::byte>& SavedValueReader::default_bytes(JsonValue parent,
                                                              const SavedShape& shape) {
  const auto [entry, fresh] = defaults_.try_emplace(path_);
  if (!fresh) return entry->second;
  const std::string text = loader_ == nullptr ? ""
                                              : default_json(find_known(*loader_, path_[0]),
                                                             std::span(path_).subspan(1));
  if (text.empty()) parent.fail(ErrorKind::absent, in_quotes(path_.back()) + " is missing");
  read(JsonDocument(text).root(), shape, entry->second);
  return entry->second;
}

}  // namespace weft::detail
