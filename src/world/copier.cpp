// Making the copies that a plan lists. Their ids are foreseen, so that each value can be pointed at
// them before it is stored or indexed.
#include "world/copier.hpp"

#include <algorithm>

#include "storage/hierarchy.hpp"
#include "weft/world/draft.hpp"
#include "world/changes.hpp"
#include "world/witness.hpp"

namespace weft {
namespace detail {
namespace {

void announce(WorldCore& world, std::span<const Entity> copies) {
  if (world.observed) witness_spawns(world, copies);
  if (world.gate != 0) world.expire_references();
}

EntityMap merge_state(WorldHead& head, const State& source, bool by_slot = false) {
  WorldCore& world = admit_change(head, "merge");
  auto& copier = attached<Copier>(world, world.copier);
  copier.plan_merge(world, source, by_slot);
  std::vector<EntityMap::Pair> pairs;
  pairs.reserve(source.alive);
  for (std::uint32_t index = 0; index < source.slot_count; ++index) {
    if (slot_at(source, index).generation > 0)
      pairs.emplace_back(entity_at(source, index), Entity());
  }
  const std::span<const Entity> copies = copier.run(world, nullptr);
  for (auto& [original, copy] : pairs) copy = copies[copier.find(original) - 1];
  announce(world, copies);
  return EntityMap(std::move(pairs));
}

}  // namespace

void Copier::remap(const TypeRecord& type, Fields& fields, void* value) const {
  const auto point = [&](Entity& entity) {
    if (const std::uint32_t id = find(entity)) {
      entity = copies_[id - 1];
    } else if (merging_) {
      entity = {};
    }
  };
  auto* bytes = static_cast<std::byte*>(value);
  if (fields.references == References::varying) {
    for_each_reference(type.info.contents(), value, point);
    return;
  }
  if (fields.offsets.empty()) [[unlikely]] {
    Vector<std::uint32_t> offsets(fields.offsets.get_allocator());
    for_each_reference(type.info.contents(), value, [&](Entity& entity) {
      offsets.push_back(static_cast<std::uint32_t>(reinterpret_cast<std::byte*>(&entity) - bytes));
    });
    fields.offsets.swap(offsets);
  }
  for (const std::uint32_t offset : fields.offsets)
    point(*reinterpret_cast<Entity*>(bytes + offset));
}

WEFT_INLINE void Copier::copy_plain(WorldCore& world, const Item& item, Entity copy,
                                    void* const* overrides) const {
  const Recipe& recipe = recipes_[item.recipe];
  OpenTable& to = *recipe.edge->to;
  State& state = world.state;
  world.tables.prepare_append(to);
  const std::uint32_t index = state.free_slot != none ? state.free_slot : state.slot_count;
  if (index != copy.index() || index >= world.slot_limit ||
      !state.slots.is_mine(index >> row_bits)) {
    prepare_issue(state);
    world.slot_limit = slot_capacity(state);
  }
  const std::size_t row = to.record->tail_rows;
  const OpenColumn* columns = to.columns;
  const Location from = slot_at(*source_, item.original.index()).location;
  for (const Ingredient& ingredient :
       std::span(ingredients_.data() + recipe.first_ingredient, recipe.stored)) {
    const OpenColumn& column = columns[ingredient.column];
    with_size(column.size, [&](auto size) {
      std::byte* value = column.tail + row * size;
      std::memcpy(value,
                  ingredient.from == nullptr
                      ? overrides[ingredient.given]
                      : ingredient.from->values.at(chunk_of(from)) + row_of(from) * size,
                  size);
      if (ingredient.fields != nullptr) remap(*column.store->type, *ingredient.fields, value);
    });
  }
  to.entities[row] = issue(state, locate(to.record->last_chunk, to.record->tail_rows++));
}

void Copier::clear_stage(std::size_t room) {
  if (stage_.size() < room) stage_.resize(room);
  staged_ = 0;
}

void* Copier::stage(const TypeRecord& type, const void* stored, bool is_component) {
  const Element& element = type.element;
  staged_ += -reinterpret_cast<std::uintptr_t>(stage_.data() + staged_) & (element.alignment - 1);
  void* copy = stage_.data() + std::exchange(staged_, staged_ + element.size);
  if (is_component && type.info.in_lanes()) {
    type.info.lanes.load(copy, stored);
  } else {
    copy_into(element, copy, stored, 1);
  }
  return copy;
}

void Copier::copy_staged(WorldCore& world, const Item& item, void* const* overrides) {
  const Recipe& recipe = recipes_[item.recipe];
  const std::span<const Edge::Part> parts = recipe.edge->parts;
  const Ingredient* ingredients = ingredients_.data() + recipe.first_ingredient;
  clear_stage(recipe.room);
  values_.clear();
  values_.reserve(parts.size());
  const Finally destroy_copies([&] {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      if (ingredients[i].from != nullptr) destroy_at(parts[i].store->type->element, values_[i]);
    }
  });
  for (const Edge::Part& part : parts) {
    const Ingredient& ingredient = ingredients[values_.size()];
    const TypeRecord& type = *part.store->type;
    check_capacity(*part.store, 1);
    values_.push_back(ingredient.from != nullptr
                          ? stage(type, find_stored(*source_, ingredient.from, item.original), true)
                      : ingredient.given != none ? overrides[ingredient.given]
                                                 : tag_bytes);
    if (ingredient.fields != nullptr) remap(type, *ingredient.fields, values_.back());
  }
  spawn_by(world, *recipe.edge, values_.data(), 1);
}

void Copier::copy_link(WorldCore& world, const PlannedLink& link) {
  const auto [source, target] = link.from.record(link.id).ends;
  const TypeRecord& type = link.to.data();
  clear_stage(type.element.size + type.element.alignment);
  void* value = type.info.tag ? tag_bytes : stage(type, link.from.value(link.id), false);
  const Finally destroy_copy([&] { destroy_at(type.element, value, type.info.tag ? 0 : 1); });
  if (link.fields != nullptr) remap(type, *link.fields, value);
  link.to.link(world.state, copies_[find(source) - 1],
               find(target) == 0 ? target : copies_[find(target) - 1], value);
}

void Copier::copy_nodes(State& state) {
  const std::span<const Item> items = items_;
  std::uint32_t* ids = ids_.data();
  for (std::size_t i = 0; i < items.size(); ++i) {
    ids[i + 1] = slot_id(copies_[i]);
    if ((items[i].node.parent | items[i].node.first_child) != 0) own_node(state, ids[i + 1]);
  }
  const PageMap nodes = state.nodes;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Node node = items[i].node;
    if ((node.parent | node.first_child) == 0) continue;
    Nodes::at(nodes, ids[i + 1]) = {ids[node.parent],
                                    ids[node.first_child],
                                    {ids[node.siblings.next], ids[node.siblings.previous]}};
  }
  state.ties += parented_;
}

std::span<const Entity> Copier::run(WorldCore& world, void* const* overrides) {
  State& state = world.state;
  ++world.revision;
  check_entity_limit(state, copies_.size());
  if (world.graveyard != nullptr && !items_.empty()) prepare_spawns(world, *recipes_[0].edge, 1);
  foresee_issues(state, copies_);
  const GateScope changing(world, gate_changing);
  NewTableScope new_tables(world);
  std::size_t spawned = 0;
  std::size_t linked = 0;
  Finally undo([&, slots_before = state.slot_count] {
    while (linked != 0) {
      const Relation& relation = links_[--linked].to;
      relation.unlink(state, relation.size());
    }
    while (spawned != 0) unspawn(world, copies_[--spawned], slots_before);
  });
  for (const Item& item : items_) {
    if (recipes_[item.recipe].edge->plain) {
      copy_plain(world, item, copies_[spawned], overrides);
    } else {
      copy_staged(world, item, overrides);
    }
    ++spawned;
  }
  for (; linked < links_.size(); ++linked) copy_link(world, links_[linked]);
  if (parented_ != 0) copy_nodes(state);
  undo.dismiss();
  new_tables.keep();
  key_.arrangement = world.arrangement();
  return copies_;
}

EntityMap merge_by_slot(WorldHead& world, const State& source) {
  return merge_state(world, source, true);
}

Entity copy_subtree(WorldHead& head, Entity top, Copy kind, const Bundle& bundle,
                    void* const* values) {
  constexpr std::string_view calls[] = {"clone", "instantiate", "make_prefab"};
  const std::string_view call = calls[static_cast<std::size_t>(kind)];
  if (head.gate != 0) admit_change(head, call);
  auto& world = static_cast<WorldCore&>(head);
  if (find_slot(world.state, top) == nullptr) {
    fail(ErrorKind::absent, call, " cannot copy ", top, ", which is not alive");
  }
  if (bundle.has_lists) {
    const Arguments listed(world, bundle, values);
    return copy_subtree(world, top, kind, bundle_with(world, listed.types), listed.values.data());
  }
  auto& copier = attached<Copier>(world, world.copier);
  copier.plan_subtree(world, top, kind, bundle);
  const std::span<const Entity> copies = copier.run(world, values);
  const Entity copy = copies[0];
  announce(world, copies);
  return copy;
}

}  // namespace detail

EntityMap World::merge(const World& other) {
  return detail::merge_state(*head_, other.head_->state);
}

EntityMap World::merge(const Snapshot& other) {
  return detail::merge_state(*head_, detail::state_of(other));
}

Entity EntityMap::operator[](Entity original) const noexcept {
  const auto found = std::ranges::lower_bound(pairs_, original.index(), {},
                                              [](const Pair& pair) { return pair.first.index(); });
  return found != pairs_.end() && found->first == original ? found->second : Entity();
}

}  // namespace weft
