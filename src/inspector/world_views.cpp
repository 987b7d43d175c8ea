// A world as a whole: its types and tables, and a plot of its numbers.
#include <algorithm>
#include <cmath>

#include "inspector/selection.hpp"
#include "inspector/views.hpp"
#include "persist/json_source.hpp"
#include "persist/refuse.hpp"
#include "persist/shapes.hpp"

namespace weft::detail::inspector {
namespace {

constexpr std::size_t most_tables = 500;
constexpr std::size_t most_numbers = 64;
constexpr std::uint64_t most_points = 50'000;

/// `room` also bounds the search, which shapes that share their parts could make very long.
void write_numbers(JsonWriter& json, const Frame& frame, const SavedShape& shape,
                   const std::string& path, std::size_t& room) {
  if (room == 0) return;
  --room;
  if (is_number(shape.kind)) json.text(for_display(path));
  for (const SavedField& field : shape.fields) {
    write_numbers(json, frame, frame.shapes[field.shape], joined(path, ".", field.name), room);
  }
  for (std::uint32_t i = 0; shape.kind == Type::Kind::array && i < std::min(shape.size, 4U); ++i) {
    write_numbers(json, frame, frame.shapes[shape.element], joined(path, "[", i, "]"), room);
  }
}

void write_types(JsonWriter& json, const Frame& frame) {
  std::vector<bool> in_tables(frame.types.size());
  for (const FrameTable& table : frame.tables) {
    for (const std::uint32_t type : table.types) in_tables[type] = true;
  }
  json.key("components").begin_array(JsonWriter::Layout::line_each);
  for (std::size_t i = 0; i < frame.types.size(); ++i) {
    const FrameType& type = frame.types[i];
    if (!in_tables[i] && !type.sparse) continue;
    json.begin_object();
    json.key("name").text(for_display(type.name));
    json.key("storage").text(type.sparse ? "sparse" : type.in_lanes ? "lanes" : "table");
    json.key("count").unsigned_integer(type.count);
    json.key("size").unsigned_integer(type.size);
    json.key("numbers").begin_array();
    std::size_t room = most_numbers;
    write_numbers(json, frame, frame.shapes[type.shape], type.name, room);
    json.end();
    json.end();
  }
  json.end();
}

void write_tables(JsonWriter& json, const Frame& frame) {
  std::vector<const FrameTable*> largest;
  largest.reserve(frame.tables.size());
  for (const FrameTable& table : frame.tables) largest.push_back(&table);
  std::ranges::sort(largest, {}, [](const auto* table) { return std::pair(~table->rows, table); });
  largest.resize(std::min(largest.size(), most_tables));
  json.key("table_count").unsigned_integer(frame.tables.size());
  json.key("tables").begin_array(JsonWriter::Layout::line_each);
  for (const FrameTable* table : largest) {
    std::uint64_t row_size = sizeof(Entity);
    json.begin_object();
    json.key("components").begin_array();
    for (const std::uint32_t type : table->types) {
      json.text(for_display(frame.types[type].name, 200));
      row_size += frame.types[type].size;
    }
    json.end();
    json.key("rows").unsigned_integer(table->rows);
    json.key("bytes").unsigned_integer(table->rows * row_size);
    json.end();
  }
  json.end();
}

FieldPath axis(const Frame& frame, const Request& request, const std::string& name) {
  const std::string text = request.required(name);
  const std::optional<FieldPath> path = FieldPath::parse(frame, text);
  if (!path) static_cast<void>(frame.type_named(text.substr(0, text.find_first_of(".["))));
  if (!path || !is_number(path->shape->kind)) {
    refuse(ErrorKind::misuse, name, " must be a numeric field, and ", in_quotes(text), " is not");
  }
  return *path;
}

}  // namespace

void write_layout(JsonWriter& json, const Frame& frame, const Request& request) {
  request.allow_only({"tick"});
  write_types(json, frame);
  write_tables(json, frame);
  if (!frame.memory) return;
  json.key("bytes_used").unsigned_integer(frame.memory->bytes_used);
  json.key("bytes_reserved").unsigned_integer(frame.memory->bytes_reserved);
}

void write_plot(JsonWriter& json, const Frame& frame, const Request& request) {
  request.allow_only({"tick", "with", "without", "search", "parent", "x", "y", "limit"});
  const FieldPath axes[] = {axis(frame, request, "x"), axis(frame, request, "y")};
  const std::uint64_t limit = request.number("limit", most_points).value_or(5000);
  Selection selection(frame, request);
  for (const FieldPath& each : axes) selection.require(each.type);
  std::vector<Entity> matches;
  selection.for_each([&](Entity entity) {
    matches.push_back(entity);
    return true;
  });
  json.key("total").unsigned_integer(matches.size());

  // The sample goes by a hash of the id, so it is much the same from one tick to the next.
  const auto kept = static_cast<std::ptrdiff_t>(std::min<std::uint64_t>(limit, matches.size()));
  std::ranges::nth_element(matches, matches.begin() + kept, {},
                           [](Entity entity) { return mix(entity.bits()); });
  matches.erase(matches.begin() + kept, matches.end());
  std::ranges::sort(matches);
  std::vector<std::byte> scratch[2];
  json.key("points").begin_array();
  for (const Entity entity : matches) {
    const std::optional<SavedValue> values[] = {axes[0].read(frame, entity, scratch[0]),
                                                axes[1].read(frame, entity, scratch[1])};
    const auto is_finite = [](const auto& value) {
      return value && std::isfinite(value->as_double());
    };
    if (!std::ranges::all_of(values, is_finite)) continue;
    json.begin_array();
    json.id(entity);
    for (const std::optional<SavedValue>& value : values) json.floating(value->as_double());
    json.end();
  }
  json.end();
}

}  // namespace weft::detail::inspector
