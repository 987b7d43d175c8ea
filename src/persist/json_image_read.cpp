#include <algorithm>
#include <map>

#include "persist/json_image.hpp"
#include "persist/json_saved_values.hpp"
#include "persist/json_shapes.hpp"
#include "persist/json_source.hpp"
#include "persist/json_suggestion.hpp"
#include "persist/refuse.hpp"
#include "weft/persist/text.hpp"

namespace weft {
namespace detail {
namespace {

std::uint64_t read_unsigned(JsonValue json) { return read_integer(json, 8, false); }

std::vector<Entity> read_id_list(std::optional<JsonValue> json) {
  std::vector<Entity> entities;
  if (json) json->each_element([&](JsonValue id) { entities.push_back(read_id(id)); });
  return entities;
}

std::vector<SlotRun> read_slot_runs(std::optional<JsonValue> json) {
  std::vector<SlotRun> runs;
  if (!json) return runs;
  json->each_element([&](JsonValue numbers) {
    expect_length(numbers, 4);
    SlotRun& run = runs.emplace_back();
    int place = 0;
    numbers.each_element([&](JsonValue number) {
      if (place < 2) (place == 0 ? run.first : run.count) = read_count(number);
      if (place >= 2) (place == 2 ? run.value : run.added) = read_unsigned(number);
      ++place;
    });
  });
  return runs;
}

SystemRecord read_system_record(JsonValue json) {
  json.allow_only({"disabled", "initialised", "next_row", "last_calls"});
  SystemRecord system;
  system.disabled = read_bool(json.at("disabled"));
  system.initialised = read_bool(json.at("initialised"));
  system.next_row = read_unsigned(json.at("next_row"));
  expect_length(json.at("last_calls"), std::size(system.last_calls));
  std::uint64_t* next = system.last_calls;
  json.at("last_calls").each_element([&](JsonValue call) { *next++ = read_unsigned(call); });
  return system;
}

class JsonImageReader {
 public:
  JsonImageReader(Image& image, const LoadOptions& options, const State* loader)
      : image_(image), options_(options), values_(image.shapes, loader, options.max_bytes) {}

  void read(const JsonDocument& document) {
    const JsonValue root = document.root();
    root.at("types").each_member([&](std::string_view name, JsonValue roles) {
      constexpr std::size_t most_types = 1U << 20U;
      if (image_.types.size() == most_types) {
        roles.fail(ErrorKind::limit, joined("a save cannot have more than ", most_types, " types"));
      }
      read_type(roles, image_.types.emplace_back(SavedType{std::string(name)}));
    });
    std::ranges::sort(image_.types, {}, &SavedType::name);
    root.at("types").each_member([&](std::string_view name, JsonValue roles) {
      read_events_and_links(roles, image_.types[type_named(name, roles)]);
    });
    root.at("resources").each_member([&](std::string_view name, JsonValue value) {
      SavedType& type = image_.types[type_named(name, value)];
      values_.append(value, type, type.resource);
    });
    root.at("tables").each_element([&](JsonValue names) { read_table(names); });
    std::uint64_t done = 0;
    root.at("entities").each_element([&](JsonValue entity) {
      if (options_.progress && ++done % 4096 == 0) {
        options_.progress(entity.offset(), document.size());
      }
      read_entity(entity);
    });
    for (auto& [type, owned] : sparse_) read_sparse(root, image_.types[type], owned);
    std::ranges::sort(image_.families, {},
                      [](const SavedFamily& family) { return family.parent.index(); });
  }

  [[nodiscard]] const std::set<std::string>& unknown() const noexcept { return values_.unknown(); }

 private:
  using Owned = std::vector<std::pair<Entity, JsonValue>>;

  std::uint32_t type_named(std::string_view name, JsonValue where) const {
    const auto found = std::ranges::lower_bound(image_.types, name, {}, &SavedType::name);
    if (found != image_.types.end() && found->name == name) {
      return static_cast<std::uint32_t>(found - image_.types.begin());
    }
    std::vector<std::string_view> names;
    names.reserve(image_.types.size());
    for (const SavedType& type : image_.types) names.push_back(type.name);
    where.fail(ErrorKind::absent,
               in_quotes(name) + " is not among \"types\"" + suggest(name, names));
  }

  void read_type(JsonValue json, SavedType& type) const {
    json.allow_only({"shape", "sparse", "input", "own_input", "last_events", "links", "sources",
                     "targets", "tracked", "stamps", "system", "seen"});
    if (const auto shape = json.find("shape")) {
      type.shape = read_count(*shape);
      if (type.shape >= image_.shapes.size()) shape->fail_expected("the place of a shape");
    }
    type.owners = read_id_list(json.find("sparse"));
    if (const auto own = json.find("own_input")) type.own_input = read_count(*own);
    type.link_sources = read_id_list(json.find("sources"));
    type.link_targets = read_id_list(json.find("targets"));
    if (const auto tracked = json.find("tracked")) type.tracked = read_bool(*tracked);
    type.stamps = read_slot_runs(json.find("stamps"));
    if (const auto system = json.find("system")) type.system = read_system_record(*system);
    type.seen = read_slot_runs(json.find("seen"));
  }

  /// Once the types have their places: the reader of values keeps their names.
  void read_events_and_links(JsonValue json, SavedType& type) {
    if (!type.owners.empty()) sparse_[type_named(type.name, json)];
    for (const bool input : {true, false}) {
      const auto events = json.find(input ? "input" : "last_events");
      if (!events) continue;
      events->each_element([&](JsonValue event) {
        values_.append(event, type, input ? type.input : type.last_events);
      });
    }
    if (const auto links = json.find("links")) {
      links->each_element([&](JsonValue link) {
        link.allow_only({"source", "target", "value"});
        type.links.push_back({read_id(link.at("source")), read_id(link.at("target"))});
        values_.append(link.at("value"), type, type.link_values);
      });
    }
  }

  SavedTable& table_of(const std::vector<std::uint32_t>& types) {
    const auto [entry, fresh] = tables_.try_emplace(types, image_.tables.size());
    if (fresh) image_.tables.push_back({types, {}, std::vector<SavedValues>(types.size())});
    return image_.tables[entry->second];
  }

  void read_table(JsonValue names) {
    types_.clear();
    names.each_element([&](JsonValue name) { types_.push_back(type_named(name.string(), name)); });
    std::ranges::sort(types_);
    if (tables_.contains(types_)) names.fail(ErrorKind::corrupt, "this table is listed twice");
    table_of(types_);
  }

  void read_entity(JsonValue json) {
    json.allow_only({"id", "components", "children"});
    const Entity entity = read_id(json.at("id"));
    row_.clear();
    json.at("components").each_member([&](std::string_view name, JsonValue value) {
      const std::uint32_t type = type_named(name, value);
      if (image_.types[type].owners.empty()) {
        row_.emplace_back(type, value);
      } else {
        sparse_[type].emplace_back(entity, value);
      }
    });
    std::ranges::sort(row_, {}, [](const auto& cell) { return cell.first; });
    types_.clear();
    for (const auto& [type, value] : row_) types_.push_back(type);
    SavedTable& table = table_of(types_);
    table.entities.push_back(entity);
    for (std::size_t i = 0; i < row_.size(); ++i) {
      values_.append(row_[i].second, image_.types[types_[i]], table.columns[i]);
    }
    std::vector<Entity> children = read_id_list(json.find("children"));
    if (!children.empty()) image_.families.push_back({entity, std::move(children)});
  }

  void read_sparse(JsonValue root, SavedType& type, Owned& owned) {
    const auto entity_of = [](const auto& pair) { return pair.first; };
    std::ranges::sort(owned, {}, entity_of);
    const auto fail = [&](const std::string& reason) {
      root.at("types").at(type.name).at("sparse").fail(ErrorKind::corrupt, reason);
    };
    for (const Entity owner : type.owners) {
      const auto found = std::ranges::equal_range(owned, owner, {}, entity_of);
      if (found.empty()) fail(joined("entity ", owner, " has no ", type.name));
      if (type.values.count == owned.size()) fail(joined("an entity is listed twice"));
      values_.append(found.front().second, type, type.values);
    }
    if (type.values.count != owned.size())
      fail(joined("an entity with ", type.name, " is missing"));
  }

  Image& image_;
  const LoadOptions& options_;
  SavedValueReader values_;
  std::map<std::vector<std::uint32_t>, std::size_t> tables_;
  std::map<std::uint32_t, Owned> sparse_;
  std::vector<std::uint32_t> types_;
  std::vector<std::pair<std::uint32_t, JsonValue>> row_;
};

}  // namespace

Image read_json_image(std::string_view text, const LoadOptions& options, const State* loader,
                      LoadReport* report) {
  if (text.size() > options.max_bytes) {
    refuse(ErrorKind::limit, "the text has ", text.size(), " bytes, and max_bytes is ",
           options.max_bytes);
  }
  if (summarise(std::as_bytes(std::span(text)))) {
    refuse(ErrorKind::corrupt, "this is one of Weft's binary files, not JSON");
  }
  const JsonDocument document(text);
  const JsonValue root = document.root();
  const std::optional<JsonValue> format = root.find("weft");
  if (!format) {
    root.fail(ErrorKind::corrupt,
              root.find("entities") ? "this is a scene, not a saved world: it has no \"weft\" key; "
                                      "spawn_scene reads scenes"
                                    : "this is not a saved world: it has no \"weft\" key");
  }
  if (read_count(*format) == 0) format->fail_expected("the number of a format");
  if (read_count(*format) > json_format) {
    format->fail(ErrorKind::limit, joined("format ", read_count(*format), " is from a newer Weft; ",
                                          "this one reads up to format ", json_format));
  }
  root.allow_only({"weft", "tick", "seed", "clock", "resources", "entities", "tables", "dead",
                   "floors", "types", "shapes"});
  Image image;
  image.tick = read_unsigned(root.at("tick"));
  image.seed = read_unsigned(root.at("seed"));
  image.clock = read_unsigned(root.at("clock"));
  image.dead = read_id_list(root.find("dead"));
  image.floors = read_slot_runs(root.find("floors"));
  image.shapes = read_json_shapes(root.at("shapes"));
  JsonImageReader reader(image, options, loader);
  reader.read(document);
  if (report != nullptr) report->unknown.assign(reader.unknown().begin(), reader.unknown().end());
  check(image);
  return image;
}

}  // namespace detail

LoadReport load_json(World& world, std::string_view text, const LoadOptions& options) {
  LoadReport in_text;
  const detail::Image image =
      detail::read_json_image(text, options, &detail::head_of(world).state, &in_text);
  LoadReport report = detail::load_image(
      world, image,
      {.drop_unknown_types = options.drop_unknown_types, .max_bytes = options.max_bytes});
  std::set<std::string> unknown(in_text.unknown.begin(), in_text.unknown.end());
  unknown.insert(report.unknown.begin(), report.unknown.end());
  return {{unknown.begin(), unknown.end()}};
}

}  // namespace weft
