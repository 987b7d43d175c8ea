#include <algorithm>

#include "persist/json_image.hpp"
#include "persist/json_shapes.hpp"
#include "weft/persist/text.hpp"

namespace weft {
namespace detail {
namespace {

constexpr JsonWriter::Layout line_each = JsonWriter::Layout::line_each;

void write_id_list(JsonWriter& json, std::string_view key, std::span<const Entity> entities) {
  if (entities.empty()) return;
  json.key(key).begin_array();
  for (const Entity entity : entities) json.id(entity);
  json.end();
}

void write_slot_runs(JsonWriter& json, std::string_view key, std::span<const SlotRun> runs) {
  if (runs.empty()) return;
  json.key(key).begin_array();
  for (const SlotRun& run : runs) {
    json.begin_array();
    json.unsigned_integer(run.first);
    json.unsigned_integer(run.count);
    json.unsigned_integer(run.value);
    json.unsigned_integer(run.added);
    json.end();
  }
  json.end();
}

void write_value_of(JsonWriter& json, const Image& image, const SavedType& type,
                    const SavedValue& value) {
  if (type.shape != none) return write_saved_value(json, image.shapes, value);
  json.begin_object();
  json.end();
}

void write_event_list(JsonWriter& json, std::string_view key, const Image& image,
                      const SavedType& type, const SavedValues& events) {
  if (events.count == 0) return;
  json.key(key).begin_array(line_each);
  SavedCursor cursor(image, type, events);
  for (std::uint32_t i = 0; i < events.count; ++i) write_value_of(json, image, type, cursor.next());
  json.end();
}

void write_link_list(JsonWriter& json, const Image& image, const SavedType& type) {
  if (type.links.empty()) return;
  json.key("links").begin_array(line_each);
  SavedCursor cursor(image, type, type.link_values);
  for (const SavedLink& link : type.links) {
    json.begin_object();
    json.key("source").id(link.source);
    json.key("target").id(link.target);
    write_value_of(json.key("value"), image, type, cursor.next());
    json.end();
  }
  json.end();
}

void write_system_record(JsonWriter& json, const SystemRecord& system) {
  if (system == SystemRecord{}) return;
  json.key("system").begin_object();
  json.key("disabled").boolean(system.disabled);
  json.key("initialised").boolean(system.initialised);
  json.key("next_row").unsigned_integer(system.next_row);
  json.key("last_calls").begin_array();
  for (const std::uint64_t call : system.last_calls) json.unsigned_integer(call);
  json.end();
  json.end();
}

void write_type_roles(JsonWriter& json, const Image& image, const SavedType& type) {
  json.key(type.name).begin_object();
  if (type.shape != none) json.key("shape").unsigned_integer(type.shape);
  write_id_list(json, "sparse", type.owners);
  write_event_list(json, "input", image, type, type.input);
  if (type.own_input != 0) json.key("own_input").unsigned_integer(type.own_input);
  write_event_list(json, "last_events", image, type, type.last_events);
  write_link_list(json, image, type);
  write_id_list(json, "sources", type.link_sources);
  write_id_list(json, "targets", type.link_targets);
  if (type.tracked) json.key("tracked").boolean(true);
  write_slot_runs(json, "stamps", type.stamps);
  write_system_record(json, type.system);
  write_slot_runs(json, "seen", type.seen);
  json.end();
}

}  // namespace

void for_each_record(const Image& image, const std::function<bool(const EntityRecord&)>& visit) {
  struct Owned {
    std::uint32_t slot;
    EntityRecord::Component component;
  };
  std::vector<Owned> sparse;
  for (std::uint32_t place = 0; place < image.types.size(); ++place) {
    const SavedType& type = image.types[place];
    SavedCursor cursor(image, type, type.values);
    for (const Entity owner : type.owners)
      sparse.push_back({owner.index(), {place, cursor.next()}});
  }
  std::ranges::sort(sparse, {}, &Owned::slot);

  EntityRecord record;
  std::vector<SavedCursor> columns;
  for (const SavedTable& table : image.tables) {
    columns.clear();
    for (std::size_t i = 0; i < table.types.size(); ++i) {
      columns.emplace_back(image, image.types[table.types[i]], table.columns[i]);
    }
    for (const Entity entity : table.entities) {
      record.entity = entity;
      record.components.clear();
      for (std::size_t i = 0; i < columns.size(); ++i) {
        record.components.push_back({table.types[i], columns[i].next()});
      }
      for (const Owned& owned :
           std::ranges::equal_range(sparse, entity.index(), {}, &Owned::slot)) {
        record.components.push_back(owned.component);
      }
      std::ranges::sort(record.components, {}, &EntityRecord::Component::type);
      const auto family =
          std::ranges::equal_range(image.families, entity.index(), {},
                                   [](const SavedFamily& one) { return one.parent.index(); });
      record.children = family.empty() ? std::span<const Entity>() : family.front().children;
      if (!visit(record)) return;
    }
  }
}

void write_record(JsonWriter& json, const Image& image, const EntityRecord& record) {
  json.begin_object();
  json.key("id").id(record.entity);
  json.key("components").begin_object();
  for (const EntityRecord::Component& component : record.components) {
    const SavedType& type = image.types[component.type];
    write_value_of(json.key(type.name), image, type, component.value);
  }
  json.end();
  write_id_list(json, "children", record.children);
  json.end();
}

void write_json_image(JsonWriter& json, const Image& image,
                      const std::function<void(std::uint64_t, std::uint64_t)>& progress) {
  json.begin_object(line_each);
  json.key("weft").unsigned_integer(json_format);
  json.key("tick").unsigned_integer(image.tick);
  json.key("seed").unsigned_integer(image.seed);
  json.key("clock").unsigned_integer(image.clock);

  json.key("resources").begin_object(line_each);
  for (const SavedType& type : image.types) {
    if (type.resource.count == 0) continue;
    write_value_of(json.key(type.name), image, type,
                   SavedCursor(image, type, type.resource).next());
  }
  json.end();

  std::uint64_t total = 0;
  std::uint64_t done = 0;
  for (const SavedTable& table : image.tables) total += table.entities.size();
  json.key("entities").begin_array(line_each);
  for_each_record(image, [&](const EntityRecord& record) {
    if (progress && ++done % 4096 == 0) progress(done, total);
    write_record(json, image, record);
    return true;
  });
  json.end();

  json.key("tables").begin_array(line_each);
  for (const SavedTable& table : image.tables) {
    json.begin_array();
    for (const std::uint32_t type : table.types) json.text(image.types[type].name);
    json.end();
  }
  json.end();
  write_id_list(json, "dead", image.dead);
  write_slot_runs(json, "floors", image.floors);

  json.key("types").begin_object(line_each);
  for (const SavedType& type : image.types) write_type_roles(json, image, type);
  json.end();
  write_json_shapes(json.key("shapes"), image.shapes);
  json.end();
}

}  // namespace detail

std::string to_json(const Snapshot& snapshot) {
  detail::JsonWriter json;
  detail::write_json_image(json, detail::image_of(snapshot));
  return json.finish();
}

}  // namespace weft
