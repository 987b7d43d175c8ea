// Some entities of a snapshot, as a scene that gives them back.
#include <algorithm>
#include <unordered_map>

#include "persist/refuse.hpp"
#include "persist/scene_values.hpp"
#include "weft/persist/text.hpp"
#include "weft/world/contents.hpp"

namespace weft {
namespace detail {
namespace {

class SceneWriter {
 public:
  SceneWriter(const Snapshot& snapshot, std::span<const Entity> entities)
      : snapshot_(snapshot), entities_(entities), members_(entities.size()) {
    places_.reserve(entities.size());
    for (const Entity entity : entities) {
      if (!snapshot.alive(entity)) {
        refuse(ErrorKind::absent, "to_scene was given ", entity, ", which is not alive");
      }
      if (!places_.try_emplace(entity.index(), places_.size()).second) {
        refuse(ErrorKind::misuse, "to_scene was given ", entity, " twice");
      }
      if (const Name* name = snapshot.find<Name>(entity)) ++names_[name->text];
    }
    rank_children();
    list_links();
  }

  std::string write() {
    // A first draft, which is thrown away, finds the entities that need an id to be referred to.
    if (names_.size() != entities_.size() || names_.contains("")) {
      JsonWriter draft([](std::string_view /*text*/) {});
      write_scene(draft);
    }
    JsonWriter json;
    write_scene(json);
    return json.finish();
  }

 private:
  struct Member {
    std::uint32_t order = 0;
    bool has_id = false;
  };
  struct SceneLink {
    const TypeInfo* type;
    const LinkRecord* record;
    const std::byte* value;
  };

  /// `none` unless it is in the scene.
  [[nodiscard]] std::uint32_t place_of(Entity entity) const {
    const auto found = places_.find(entity.index());
    return found != places_.end() && entities_[found->second] == entity ? found->second : none;
  }

  void rank_children() {
    std::vector<std::uint32_t> places;
    for (const Entity parent : entities_) {
      places.clear();
      for (Entity child = snapshot_.first_child(parent); child;
           child = snapshot_.next_sibling(child)) {
        if (const std::uint32_t place = place_of(child); place != none) places.push_back(place);
      }
      if (std::ranges::is_sorted(places)) continue;
      for (std::uint32_t rank = 0; rank < places.size(); ++rank)
        members_[places[rank]].order = rank;
    }
  }

  void list_links() {
    const State& state = state_of(snapshot_);
    for (const Store* store : std::span(state.stores, state.store_count)) {
      if (store == nullptr || store->count == 0) continue;
      if (info_of(*store->type).duty == duty_outgoing) list_links_in(*store);
    }
    std::ranges::sort(links_, {}, [](const SceneLink& link) {
      return std::pair(link.type->contents().name, link.record->serial);
    });
  }

  void list_links_in(const Store& sources) {
    const Annex& annex = *annex_of(&sources);
    const TypeInfo& type = info_of(*annex.data);
    for (const Entity source : entities_) {
      const LinkHead* head =
          find_value<SourceHead<void>>(state_of(snapshot_), &sources, sources.values, source);
      for (LinkHead rest = head != nullptr ? *head : LinkHead(); rest.count != 0; --rest.count) {
        const std::uint32_t id = rest.first;
        const LinkRecord& record = LinkRecords::at(annex.records, id);
        rest.first = record.rings[source_end].next;
        if (place_of(record.ends[target_end]) == none) continue;
        require_writable(type.contents(), source);
        links_.push_back(
            {&type, &record, type.tag ? tag_bytes : link_value(annex, id, type.lifetime.size)});
      }
    }
  }

  static void require_writable(const Type& type, Entity owner) {
    if (type.named && type.kind != Type::Kind::opaque) return;
    refuse(ErrorKind::misuse, "to_scene cannot write the ", type.name, " of ", owner,
           ", which is not reflected; list its fields with WEFT_REFLECT");
  }

  [[nodiscard]] std::string id_of(std::uint32_t place) const {
    std::string id = joined("#", place);
    while (names_.contains(id)) id += '#';
    return id;
  }

  /// Empty unless it is in the scene.
  std::string label_of(Entity entity) {
    const std::uint32_t place = place_of(entity);
    if (place == none) return {};
    const Name* name = snapshot_.find<Name>(entity);
    if (name != nullptr && !name->text.empty() && names_.at(name->text) == 1) return name->text;
    members_[place].has_id = true;
    return id_of(place);
  }

  void write_entity(const ValueWriter& values, std::uint32_t place) {
    JsonWriter& json = values.json;
    const Entity entity = entities_[place];
    const Name* name = snapshot_.find<Name>(entity);
    json.begin_object();
    if (name != nullptr) json.key("name").text(name->text);
    if (members_[place].has_id || (name != nullptr && names_.at(name->text) != 1)) {
      json.key("id").text(id_of(place));
    }
    if (const std::string parent = label_of(snapshot_.parent(entity)); !parent.empty()) {
      json.key("parent").text(parent);
    }
    if (members_[place].order != 0) json.key("order").unsigned_integer(members_[place].order);
    json.key("components").begin_object();
    for (const ConstValue& value : snapshot_.components(entity)) {
      const Type& type = value.type();
      if (type.name == type_of<Name>().name) continue;
      require_writable(type, entity);
      json.key(type.name);
      if (type.name == type_of<Uuid>().name) {
        json.text(snapshot_.get<Uuid>(entity).text());
      } else {
        values.write(value);
      }
    }
    json.end();
    json.end();
  }

  void write_link(const ValueWriter& values, const SceneLink& link) {
    JsonWriter& json = values.json;
    json.begin_object();
    json.key("relation").text(link.type->contents().name);
    json.key("source").text(label_of(link.record->ends[source_end]));
    json.key("target").text(label_of(link.record->ends[target_end]));
    if (!link.type->tag) {
      json.key("value");
      values.write({link.type->contents(), link.value});
    }
    json.end();
  }

  void write_scene(JsonWriter& json) {
    const ValueWriter values{json, [this](Entity entity) { return label_of(entity); }};
    json.begin_object(JsonWriter::Layout::line_each);
    json.key("entities").begin_array(JsonWriter::Layout::line_each);
    for (std::uint32_t place = 0; place < entities_.size(); ++place) write_entity(values, place);
    json.end();
    if (!links_.empty()) {
      json.key("links").begin_array(JsonWriter::Layout::line_each);
      for (const SceneLink& link : links_) write_link(values, link);
      json.end();
    }
    json.end();
  }

  const Snapshot& snapshot_;
  std::span<const Entity> entities_;
  std::vector<Member> members_;
  std::unordered_map<std::uint32_t, std::uint32_t> places_;    ///< By slot.
  std::unordered_map<std::string_view, std::uint32_t> names_;  ///< How many have each.
  std::vector<SceneLink> links_;
};

}  // namespace
}  // namespace detail

std::string to_scene(const Snapshot& snapshot, std::span<const Entity> entities) {
  return detail::SceneWriter(snapshot, entities).write();
}

}  // namespace weft
