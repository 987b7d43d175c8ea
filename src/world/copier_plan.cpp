// Working out what a copy will be made of.
#include <algorithm>

#include "storage/hierarchy.hpp"
#include "weft/world/snapshot.hpp"
#include "world/copier.hpp"
#include "world/ties.hpp"

namespace weft::detail {

Copier::Copier(Pool& pool)
    : places_(&pool),
      items_(&pool),
      recipes_(&pool),
      ingredients_(&pool),
      links_(&pool),
      copies_(&pool),
      ids_(&pool),
      sets_(&pool),
      types_(&pool),
      values_(&pool),
      stage_(&pool),
      recipe_by_bundle_(&pool),
      fields_(&pool) {}

void Copier::begin_plan(const State& source, bool merging) {
  key_ = {};
  source_ = &source;
  merging_ = merging;
  parented_ = 0;
  places_.clear();
  items_.clear();
  recipes_.clear();
  ingredients_.clear();
  links_.clear();
  recipe_by_bundle_.clear();
  sets_.clear();
  for (const Store* store : stores_of(source)) {
    if (store != nullptr && store->count != 0 && store->type->info.storage == Storage::sparse &&
        (store->type->info.duty & link_duties) == 0) {
      sets_.push_back(store);
    }
  }
}

void Copier::add_item(Entity original) {
  items_.push_back({original, 0, {}});
  places_.set(original.index(), static_cast<std::uint32_t>(items_.size()));
}

Copier::Fields* Copier::fields_of(const TypeRecord& type) {
  auto found = fields_.find(&type);
  if (found == fields_.end()) {
    Fields fields{find_references(type.info.contents()),
                  Vector<std::uint32_t>(fields_.get_allocator())};
    found = fields_.emplace(&type, std::move(fields)).first;
  }
  return found->second.references == References::absent ? nullptr : &found->second;
}

std::uint32_t Copier::recipe_for(WorldCore& world, Entity original, Copy kind,
                                 const Bundle& overrides) {
  const std::size_t first = ingredients_.size();
  std::uint32_t stored = 0;
  types_.clear();
  const auto take = [&](const TypeInfo& type, const Store* from, std::uint32_t given) {
    const TypeRecord& own = world.family().enrol(type);
    if (std::ranges::find(types_, &own.info) != types_.end()) return;
    if (from != nullptr && !type.copyable) {
      fail(ErrorKind::misuse, "cannot copy ", original, ": its ", type,
           " cannot be copied; make that copyable, or remove it first");
    }
    const auto place = static_cast<std::ptrdiff_t>(type.tag ? types_.size() : stored++);
    types_.insert(types_.begin() + place, &own.info);
    ingredients_.insert(ingredients_.begin() + static_cast<std::ptrdiff_t>(first) + place,
                        {from, given, none, nullptr});
  };
  const auto take_own = [&](const Store& store) {
    const TypeInfo& type = store.type->info;
    const bool left_out = (kind == Copy::instance && type.duty == duty_prefab) ||
                          (!merging_ && type.key.index == Index::unique);
    if (!left_out) take(type, type.tag ? nullptr : &store, none);
  };
  for (std::uint32_t i = 0; i < overrides.size; ++i) take(*overrides.types[i], nullptr, i);
  const Location location = slot_at(*source_, original.index()).location;
  for (const TypeRecord* type : table_at(*source_, location).layout->types) {
    take_own(*source_->stores[type->id]);
  }
  for (const Store* set : sets_) {
    if (in_sparse_set(*set, original)) take_own(*set);
  }
  if (kind == Copy::prefab) take(type_info<Prefab>, nullptr, none);

  const Bundle& bundle = bundle_with(world, types_);
  const auto number = static_cast<std::uint32_t>(recipes_.size());
  if (overrides.size == 0) {
    const auto [known, fresh] = recipe_by_bundle_.try_emplace(&bundle, number);
    if (!fresh) {
      ingredients_.resize(first);
      return known->second;
    }
  }
  Edge& edge = world.edges.find(world, Operation::spawn, bundle, none);
  std::size_t room = 0;
  for (std::size_t i = 0; i < types_.size(); ++i) {
    room += types_[i]->lifetime.size + types_[i]->lifetime.alignment;
    Ingredient& ingredient = ingredients_[first + i];
    ingredient.column = edge.parts[i].column;
    if (ingredient.from != nullptr) ingredient.fields = fields_of(*types_[i]->record);
  }
  recipes_.push_back({&edge, static_cast<std::uint32_t>(first), stored, room});
  return number;
}

// In the order in which they were made, which keeps the order of both ends' lists.
void Copier::plan_links(WorldCore& world, const Store& outgoing) {
  const Relation from(*source_, outgoing);
  const std::size_t first = links_.size();
  for (const Item& item : items_) {
    from.for_each(source_end, item.original,
                  [&](std::uint32_t id) { links_.push_back({from, from, id, nullptr}); });
  }
  const std::span<PlannedLink> planned = std::span(links_).subspan(first);
  if (planned.empty()) return;
  std::ranges::sort(planned, {},
                    [&](const PlannedLink& link) { return from.record(link.id).serial; });
  const Relation to = open_relation(world, outgoing);
  for (PlannedLink& link : planned) link = {from, to, link.id, fields_of(to.data())};
}

void Copier::finish_plan(WorldCore& world, Copy kind, const Bundle& overrides) {
  const auto place = [&](std::uint32_t id) { return id == 0 ? 0 : places_[id - 1]; };
  const auto table_of = [&](const Item& item) {
    const bool in_sets = std::ranges::any_of(
        sets_, [&](const Store* set) { return in_sparse_set(*set, item.original); });
    const Location location = slot_at(*source_, item.original.index()).location;
    return in_sets ? none : chunk_at(*source_, chunk_of(location)).table;
  };
  std::uint32_t last_table = none;
  for (Item& item : items_) {
    const bool overridden = &item == items_.data() && overrides.size != 0;
    const std::uint32_t table = overridden ? none : table_of(item);
    item.recipe = std::exchange(last_table, table) == table && table != none
                      ? (&item)[-1].recipe
                      : recipe_for(world, item.original, kind, overridden ? overrides : bundle<>);
    const Node node = Nodes::read(source_->nodes, slot_id(item.original));
    item.node = {place(node.parent), place(node.first_child), {}};
    if (item.node.parent == 0) continue;
    item.node.siblings = {place(node.siblings.next), place(node.siblings.previous)};
    ++parented_;
  }
  // By id, since meeting a type may move the list of the world's own stores.
  for (std::uint32_t id = 0; source_->ties != 0 && id < source_->store_count; ++id) {
    if (Relation::has_links(source_->stores[id])) plan_links(world, *source_->stores[id]);
  }
  copies_.resize(items_.size());
  ids_.resize(items_.size() + 1);
}

void Copier::plan_subtree(WorldCore& world, Entity top, Copy kind, const Bundle& overrides) {
  if (key_ == Key{top, kind, &overrides, world.arrangement()}) return;
  const State& state = world.state;
  begin_plan(state, false);
  for (std::uint32_t id = slot_id(top); id != 0; id = next_in_subtree(state, slot_id(top), id)) {
    add_item(entity_with_id(state, id));
  }
  finish_plan(world, kind, overrides);
  key_ = {top, kind, &overrides, 0};
}

void Copier::plan_merge(WorldCore& world, const State& source, bool by_slot) {
  begin_plan(source, true);
  items_.reserve(source.alive);
  for (std::uint32_t index = 0; by_slot && index < source.slot_count; ++index) {
    if (slot_at(source, index).generation > 0) add_item(entity_at(source, index));
  }
  for (const Table& table : tables_of(by_slot ? empty_state : source)) {
    for (std::uint32_t chunk = table.first_chunk; chunk != none;
         chunk = chunk_at(source, chunk).next) {
      for (const Entity entity : std::span(entities_in(source, chunk), rows_in(table, chunk))) {
        add_item(entity);
      }
    }
  }
  finish_plan(world, Copy::clone, bundle<>);
}

}  // namespace weft::detail
