#include "persist/json_shapes.hpp"

#include <algorithm>

#include "persist/json_scalars.hpp"
#include "persist/json_source.hpp"
#include "persist/json_suggestion.hpp"
#include "persist/refuse.hpp"
#include "persist/shapes.hpp"

namespace weft::detail {
namespace {

/// From `Type::Kind::boolean` on.
constexpr std::string_view json_kinds[] = {"bool",   "signed",   "unsigned", "float",
                                           "enum",   "string",   "entity",   "array",
                                           "vector", "optional", "struct"};

void write_json_shape(JsonWriter& json, const SavedShape& shape,
                      std::span<const SavedShape> shapes) {
  using enum Type::Kind;
  json.begin_object();
  json.key("kind").text(json_kinds[static_cast<std::size_t>(shape.kind) - 1]);
  if (!shape.name.empty()) json.key("name").text(shape.name);
  if (shape.version != 0) json.key("version").unsigned_integer(shape.version);
  if (is_number(shape.kind) || shape.kind == array) json.key("size").unsigned_integer(shape.size);
  if (is_sequence(shape.kind) || shape.kind == enumeration) {
    json.key("element").unsigned_integer(shape.element);
  }
  // Pairs, because tools reorder the members of an object.
  if (shape.kind == structure || shape.kind == enumeration) {
    json.key(shape.kind == structure ? "fields" : "enumerators").begin_array();
    for (const SavedField& field : shape.fields) {
      json.begin_array();
      json.text(field.name);
      json.unsigned_integer(field.shape);
      json.end();
    }
    for (const SavedEnumerator& enumerator : shape.enumerators) {
      json.begin_array();
      json.text(enumerator.name);
      if (shapes[shape.element].kind == signed_integer) {
        json.signed_integer(static_cast<std::int64_t>(enumerator.bits));
      } else {
        json.unsigned_integer(enumerator.bits);
      }
      json.end();
    }
    json.end();
  }
  json.end();
}

template <class Visit>
void each_named_pair(JsonValue pairs, const Visit& visit) {
  pairs.each_element([&](JsonValue pair) {
    expect_length(pair, 2);
    std::optional<std::string> name;
    pair.each_element([&](JsonValue part) {
      if (name) visit(std::move(*name), part);
      if (!name) name = read_text(part);
    });
  });
}

SavedShape read_json_shape(JsonValue json, std::size_t shape_count) {
  json.allow_only({"kind", "name", "version", "size", "element", "fields", "enumerators"});
  const auto place = [&](JsonValue number) {
    if (read_count(number) >= shape_count) number.fail_expected("the place of a shape");
    return read_count(number);
  };
  const std::string kind = json.at("kind").string();
  const auto* found = std::ranges::find(json_kinds, kind);
  if (found == std::end(json_kinds)) {
    json.at("kind").fail(ErrorKind::corrupt,
                         in_quotes(kind) + " is not a kind" + suggest(kind, json_kinds));
  }
  SavedShape shape{static_cast<Type::Kind>(found - std::begin(json_kinds) + 1)};
  if (const auto name = json.find("name")) shape.name = read_text(*name);
  if (const auto version = json.find("version")) shape.version = read_count(*version);
  if (is_number(shape.kind) || shape.kind == Type::Kind::array) {
    shape.size = read_count(json.at("size"));
  }
  if (is_sequence(shape.kind) || shape.kind == Type::Kind::enumeration) {
    shape.element = place(json.at("element"));
  }
  if (const auto fields = json.find("fields")) {
    each_named_pair(*fields, [&](std::string name, JsonValue number) {
      shape.fields.push_back({std::move(name), place(number)});
    });
  }
  if (const auto enumerators = json.find("enumerators")) {
    each_named_pair(*enumerators, [&](std::string name, JsonValue number) {
      const bool negative = number.token().substr(0, 2).find('-') != std::string_view::npos;
      shape.enumerators.push_back({std::move(name), read_integer(number, 8, negative)});
    });
  }
  return shape;
}

}  // namespace

void write_json_shapes(JsonWriter& json, std::span<const SavedShape> shapes) {
  json.begin_array(JsonWriter::Layout::line_each);
  for (const SavedShape& shape : shapes) write_json_shape(json, shape, shapes);
  json.end();
}

std::vector<SavedShape> read_json_shapes(JsonValue json) {
  const std::size_t count = json.size();
  if (count > max_shapes) {
    json.fail(ErrorKind::limit, joined("a save cannot have more than ", max_shapes, " shapes"));
  }
  std::vector<SavedShape> shapes;
  json.each_element([&](JsonValue shape) { shapes.push_back(read_json_shape(shape, count)); });
  measure(shapes);
  return shapes;
}

void write_saved_value(JsonWriter& json, std::span<const SavedShape> shapes,
                       const SavedValue& value) {
  using enum Type::Kind;
  const SavedShape& shape = value.shape();
  if (shape.kind == enumeration && !value.as_string().empty()) return json.text(value.as_string());
  switch (shape.kind == enumeration ? shapes[shape.element].kind : shape.kind) {
    case boolean:
      if (shape.kind == boolean) return json.boolean(value.as_bool());
      [[fallthrough]];
    case unsigned_integer:
      return json.unsigned_integer(value.bits());
    case signed_integer:
      return json.signed_integer(value.as_signed());
    case floating:
      return shape.size == 4 ? json.floating(static_cast<float>(value.as_double()))
                             : json.floating(value.as_double());
    case string:
      return json.text(value.as_string());
    case entity:
      return json.id(value.as_entity());
    case optional: {
      if (value.size() == 0) return json.null();
      const SavedValue held = value[std::size_t{0}];
      if (!may_be_null(held.kind()) || (held.kind() == entity && held.as_entity())) {
        return write_saved_value(json, shapes, held);
      }
      break;
    }
    default:
      break;
  }
  shape.kind == structure ? json.begin_object() : json.begin_array();
  value.each([&](std::size_t index, const SavedValue& part) {
    if (shape.kind == structure) json.key(shape.fields[index].name);
    write_saved_value(json, shapes, part);
  });
  json.end();
}

}  // namespace weft::detail
