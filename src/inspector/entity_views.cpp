// Entities and resources, with their values.
#include "inspector/selection.hpp"
#include "inspector/views.hpp"
#include "persist/json_shapes.hpp"
#include "persist/refuse.hpp"
#include "persist/shapes.hpp"

namespace weft::detail::inspector {
namespace {

constexpr std::uint64_t most_rows = 1000;
constexpr std::size_t most_links = 200;
constexpr std::size_t most_fields = 500;
/// A larger field is shown as text, cut short.
constexpr std::size_t most_field_bytes = 4096;

const char* kind_word(Type::Kind kind) {
  if (is_integer(kind)) return "integer";
  switch (kind) {
    using enum Type::Kind;
    case boolean:
      return "bool";
    case floating:
      return "float";
    case enumeration:
      return "enum";
    case string:
      return "string";
    case entity:
      return "entity";
    default:
      return "list";
  }
}

void write_fields(JsonWriter& json, const Frame& frame, const SavedValue& value,
                  const std::string& path, std::size_t& room) {
  if (value.kind() == Type::Kind::structure) {
    value.each([&](std::size_t index, const SavedValue& part) {
      if (room == 0) return;
      const std::string& name = value.shape().fields[index].name;
      write_fields(json, frame, part, path.empty() ? name : joined(path, ".", name), room);
    });
    return;
  }
  --room;
  json.begin_object();
  json.key("field").text(for_display(path));
  json.key("kind").text(kind_word(value.kind()));
  if (value.bytes().size() <= most_field_bytes) {
    write_saved_value(json.key("value"), frame.shapes, value);
  } else {
    json.key("text").text(for_display(value.text()));
  }
  if (value.kind() == Type::Kind::enumeration) {
    json.key("choices").begin_array();
    for (const SavedEnumerator& choice : value.shape().enumerators) {
      json.text(for_display(choice.name));
    }
    json.end();
  }
  json.end();
}

void write_record(JsonWriter& json, const Frame& frame, std::uint32_t type,
                  const SavedValue& value) {
  json.begin_object();
  json.key("name").text(for_display(frame.types[type].name));
  json.key("opaque").boolean(frame.types[type].opaque);
  json.key("fields").begin_array();
  std::size_t room = most_fields;
  write_fields(json, frame, value, "", room);
  json.end();
  json.end();
}

/// Calls `visit(type, value)`.
template <class Visit>
void for_each_component(const Frame& frame, Entity entity, const Visit& visit) {
  std::vector<std::byte> scratch;
  for (std::uint32_t type = 0; type < frame.types.size(); ++type) {
    if (frame.types[type].count == 0) continue;
    if (const auto value = frame.component(type, entity, scratch)) visit(type, *value);
  }
}

void write_identity(JsonWriter& json, const Frame& frame, Entity entity) {
  json.key("id").id(entity);
  json.key("name").text(for_display(frame.name_of(entity)));
  json.key("parent").id(frame.parent(entity));
  json.key("has_children").boolean(frame.has_children(entity));
}

void write_row(JsonWriter& json, const Frame& frame, Entity entity) {
  json.begin_object();
  write_identity(json, frame, entity);
  json.key("components").begin_array();
  for_each_component(frame, entity, [&](std::uint32_t type, const SavedValue& value) {
    const bool is_bare = value.kind() == Type::Kind::structure && value.size() == 0;
    json.begin_object();
    json.key("name").text(for_display(frame.types[type].name));
    json.key("text").text(is_bare ? "" : for_display(value.text(), 200));
    json.end();
  });
  json.end();
  json.end();
}

}  // namespace

void write_entities(JsonWriter& json, const Frame& frame, const Request& request) {
  request.allow_only({"tick", "with", "without", "search", "parent", "offset", "limit"});
  const Selection selection(frame, request);
  const std::uint64_t offset = request.number("offset", none).value_or(0);
  const std::uint64_t end = offset + request.number("limit", most_rows).value_or(50);
  const std::optional<std::uint64_t> known = selection.quick_count();
  std::uint64_t count = 0;
  json.key("entities").begin_array(JsonWriter::Layout::line_each);
  selection.for_each([&](Entity entity) {
    if (count >= offset && count < end) write_row(json, frame, entity);
    ++count;
    return !known || count < std::min(end, *known);
  });
  json.end();
  json.key("total").unsigned_integer(known.value_or(count));
}

void write_entity(JsonWriter& json, const Frame& frame, const Request& request) {
  request.allow_only({"tick", "id"});
  const std::string id = request.required("id");
  const Entity entity = *request.id("id");
  if (!frame.alive(entity)) {
    refuse(ErrorKind::absent, "entity ", id, " is not alive at tick ", frame.tick);
  }
  write_identity(json, frame, entity);
  json.key("components").begin_array(JsonWriter::Layout::line_each);
  for_each_component(frame, entity, [&](std::uint32_t type, const SavedValue& value) {
    write_record(json, frame, type, value);
  });
  json.end();
  json.key("links").begin_array(JsonWriter::Layout::line_each);
  for (const FrameLink& link : frame.links(entity, most_links)) {
    json.begin_object();
    json.key("relation").text(for_display(frame.types[link.type].name));
    json.key("source").id(link.outgoing ? entity : link.other);
    json.key("target").id(link.outgoing ? link.other : entity);
    json.key("text").text(for_display(link.text, 200));
    json.end();
  }
  json.end();
}

void write_resources(JsonWriter& json, const Frame& frame, const Request& request) {
  request.allow_only({"tick"});
  std::vector<std::byte> scratch;
  json.key("resources").begin_array(JsonWriter::Layout::line_each);
  for (std::uint32_t type = 0; type < frame.types.size(); ++type) {
    if (const auto value = frame.resource(type, scratch)) write_record(json, frame, type, *value);
  }
  json.end();
}

}  // namespace weft::detail::inspector
