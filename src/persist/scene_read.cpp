// A scene is built in a world of its own, which is merged once no mistake can follow. There, the
// entity at each place in the text has that slot.
#include <algorithm>
#include <optional>

#include "persist/json_source.hpp"
#include "persist/refuse.hpp"
#include "persist/scene_labels.hpp"
#include "persist/scene_types.hpp"
#include "persist/scene_values.hpp"
#include "weft/persist/image.hpp"
#include "weft/persist/text.hpp"
#include "weft/world/contents.hpp"
#include "weft/world/draft.hpp"

namespace weft {
namespace detail {
namespace {

Entity entity_in_place(std::uint32_t place) noexcept { return make_entity(place, 1); }

std::size_t instances_in(const State& state, const TypeInfo& type) noexcept {
  const Store* store = find_store(state, type);
  return store == nullptr ? 0 : store->count;
}

class SceneReader {
 public:
  SceneReader(const State& target, World& scene)
      : target_(target), scene_(scene), types_(target), allowance_(LoadOptions().max_bytes) {}

  void read(JsonValue root) {
    root.expect(JsonValue::Kind::object, "an object with \"entities\"");
    if (root.find("weft")) {
      root.fail(ErrorKind::misuse, "this is a saved world, not a scene; call load_json");
    }
    root.allow_only({"entities", "links", "$schema"});
    const JsonValue entities = root.at("entities");
    entities.each_element([&](JsonValue entity) { label(entity); });
    entities.each_element([&](JsonValue entity) { spawn(entity); });
    attach_children();
    if (const auto links = root.find("links")) {
      links->each_element([&](JsonValue each) { link(each); });
    }
  }

 private:
  struct Child {
    std::int64_t order;
    std::uint32_t place;
    std::uint32_t parent;
    JsonValue where;
  };

  void label(JsonValue entity) {
    entity.allow_only({"name", "id", "parent", "order", "components"});
    if (target_.alive + std::uint64_t{labels_.size()} >= target_.max_entities) {
      entity.fail(ErrorKind::limit,
                  joined("there is no room for it: max_entities is ", target_.max_entities));
    }
    labels_.add(given(entity, "id"), given(entity, "name"));
  }

  /// Null stands for a key that is left out.
  static std::optional<JsonValue> given(JsonValue object, std::string_view key) {
    const std::optional<JsonValue> value = object.find(key);
    return value && value->is_null() ? std::nullopt : value;
  }

  /// Gives whether the value refers to an entity.
  bool read_value(JsonValue json, const TypeInfo& type, const FreshValue& fresh) {
    allowance_.spend(json, 1, type.lifetime.size);
    if (type.contents().name == type_of<Uuid>().name && json.kind() == JsonValue::Kind::string) {
      const std::optional<Uuid> parsed = Uuid::parse(json.string());
      if (!parsed) json.fail_expected("hexadecimal digits in groups of 8-4-4-4-12");
      *static_cast<Uuid*>(fresh.data()) = *parsed;
      return false;
    }
    bool refers = false;
    const auto entity = [&](JsonValue reference) {
      refers = true;
      return entity_in_place(labels_.find(reference));
    };
    ValueReader{allowance_, entity}.read(json, fresh.value());
    return refers;
  }

  void check_room(JsonValue json, const TypeInfo& type, const void* value, bool refers) const {
    const State& scene = head_of(scene_).state;
    if (instances_in(target_, type) + instances_in(scene, type) >= type.capacity) {
      json.fail(ErrorKind::limit,
                joined("the capacity of ", type.contents().name, " is ", type.capacity));
    }
    if (type.key.index != Index::unique) return;
    const auto refuse_twin = [&](const std::string& holder) {
      json.fail(ErrorKind::misuse,
                joined(type.contents().name, " is unique, and ", holder, " has the same"));
    };
    if (const Entity twin = entity_with(scene, type, value)) {
      refuse_twin(joined("$.entities[", twin.index(), "]"));
    }
    const Entity twin = refers ? Entity() : entity_with(target_, type, value);
    if (twin) refuse_twin(joined("entity ", twin, " of the world"));
  }

  void read_component(std::string_view name, JsonValue json, ComponentList& list) {
    const TypeInfo& type = types_.find(name, "component", json);
    const FreshValue fresh(type);
    check_room(json, type, fresh.data(), read_value(json, type, fresh));
    const std::size_t before = list.size();
    put_value(list, type, fresh.data());
    if (list.size() == before) {
      json.fail(ErrorKind::corrupt, joined("this entity has a ", type.contents().name, " already"));
    }
  }

  void spawn(JsonValue json) {
    ComponentList list;
    if (const auto name = given(json, "name")) list.add(Name{read_text(*name)});
    if (const auto components = given(json, "components")) {
      components->each_member(
          [&](std::string_view name, JsonValue value) { read_component(name, value, list); });
    }
    const std::uint32_t place = scene_.spawn(std::move(list)).index();
    const std::optional<JsonValue> order = given(json, "order");
    const auto rank = static_cast<std::int64_t>(order ? read_integer(*order, 8, true) : 0);
    if (const auto parent = given(json, "parent")) {
      children_.push_back({rank, place, labels_.find(*parent), *parent});
    }
  }

  /// Follows each chain of parents until it meets one that an earlier walk has cleared.
  void refuse_cycles() const {
    std::vector<const Child*> as_child(children_.empty() ? 0 : labels_.size());
    for (const Child& child : children_) as_child[child.place] = &child;
    std::vector<const Child*> walk(as_child.size());
    for (const Child& start : children_) {
      const Child* child = &start;
      for (; child != nullptr && walk[child->place] == nullptr; child = as_child[child->parent]) {
        walk[child->place] = &start;
      }
      if (child == nullptr || walk[child->place] != &start) continue;
      child->where.fail(ErrorKind::misuse,
                        joined("the parent ", in_quotes(read_text(child->where)),
                               " makes a cycle: this would be its own ancestor"));
    }
  }

  void attach_children() {
    refuse_cycles();
    std::ranges::sort(children_, {},
                      [](const Child& child) { return std::pair(child.order, child.place); });
    for (const Child& child : children_) {
      scene_.set_parent(entity_in_place(child.place), entity_in_place(child.parent));
    }
  }

  void link(JsonValue json) {
    json.allow_only({"relation", "source", "target", "value"});
    const JsonValue name = json.at("relation");
    const TypeInfo& type = types_.find(name.string(), "relation", name);
    const RelationInfo* relation = find_relation(type);
    if (relation == nullptr) {
      name.fail(ErrorKind::absent, joined("this world does not know ", type.contents().name,
                                          " as a relation; name it in world.declare<...>() first"));
    }
    const Entity source = entity_in_place(labels_.find(json.at("source")));
    const Entity target = entity_in_place(labels_.find(json.at("target")));
    WorldHead& scene = head_of(scene_);
    const Annex* links = annex_of(find_store(scene.state, *relation->heads[source_end]));
    if (find_link(links, source, target) != 0) {
      json.fail(ErrorKind::corrupt, "this link is a duplicate");
    }
    const FreshValue fresh(type);
    if (const auto value = given(json, "value")) {
      read_value(*value, type, fresh);
    } else {
      allowance_.spend(json, 1, type.lifetime.size);
    }
    detail::link(scene, source, target, *relation, fresh.data());
  }

  const State& target_;
  World& scene_;
  SceneTypes types_;
  SceneLabels labels_;
  JsonAllowance allowance_;
  std::vector<Child> children_;
};

}  // namespace
}  // namespace detail

std::vector<Entity> spawn_scene(World& world, std::string_view text) {
  detail::WorldHead& head = detail::head_of(world);
  detail::admit_scene(head);
  if (detail::summarise(std::as_bytes(std::span(text)))) {
    detail::refuse(ErrorKind::corrupt, "this is one of Weft's binary files, not a scene");
  }
  const detail::JsonDocument document(text);
  World scene = detail::new_relative(*head.state.family);
  detail::head_of(scene).state.max_entities = head.state.max_entities;
  detail::forgo_declared_hooks(detail::head_of(scene));
  detail::SceneReader(head.state, scene).read(document.root());

  std::vector<Entity> entities;
  entities.reserve(scene.size());
  for (const auto& [original, copy] : merge_by_slot(head, detail::head_of(scene).state)) {
    entities.push_back(copy);
  }
  return entities;
}

}  // namespace weft
