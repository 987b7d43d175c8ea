#include "world/witness.hpp"

#include <algorithm>

#include "world/feed.hpp"
#include "world/graveyard.hpp"

namespace weft::detail {
namespace {

Graveyard* graveyard_for(const WorldCore& world, const Store& store) noexcept {
  return store.type->versioned() ? nullptr : world.graveyard;
}

/// Calls `visit` with the store of each of the entity's components that is observed.
template <class Visit>
void for_each_observed(const WorldCore& world, Entity entity, const Visit& visit) {
  const Location location = slot_at(world.state, entity.index()).location;
  for (const TypeRecord* type : table_at(world.state, location).layout->types) {
    if (world.stores[type->id]->observed != 0) visit(*world.stores[type->id]);
  }
  for (Store* store : world.sparse_stores) {
    if (store->observed != 0 && sparse_position(*store, entity.index()) != 0) visit(*store);
  }
}

void run_whole_entity_hooks(WorldCore& world, Entity entity, HookKind kind) {
  Hooks& hooks = *world.hooks;
  hooks.begin_choice(true);
  for_each_observed(world, entity, [&](const Store& store) { hooks.choose_for(store); });
  for (Hook* hook : hooks.chosen()) {
    if (hook->kind == kind && hook->matches(world.state, entity)) hooks.run(*hook, entity);
  }
}

/// Calls `visit` with each run of entities in the last `count` rows of a table.
template <class Visit>
void for_each_last_run(const State& state, const Table& table, std::uint32_t count,
                       const Visit& visit) {
  const std::uint32_t first_row = table.rows() - count;
  std::uint32_t chunk = table.last_chunk;
  while (chunk_at(state, chunk).first_row > first_row) chunk = chunk_at(state, chunk).previous;
  for (std::uint32_t skipped = first_row - chunk_at(state, chunk).first_row; chunk != none;
       chunk = chunk_at(state, chunk).next, skipped = 0) {
    visit(
        std::span<const Entity>(entities_in(state, chunk), rows_in(table, chunk)).subspan(skipped));
  }
}

}  // namespace

Witness::~Witness() {
  const GateScope changing(world_, gate_changing);
  for (const OldValue& old : old_values_) release(old.page);
}

bool Witness::names(const Store& store) const noexcept {
  return std::ranges::find(edge_.parts, &store, &Edge::Part::store) != edge_.parts.end();
}

/// Makes a place for it, which `before` fills. An unversioned value stays where it is.
const void* Witness::keep_old_value(const Store& store) {
  auto kept = std::ranges::find(old_values_, &store, &OldValue::store);
  if (kept == old_values_.end()) {
    make_room(old_values_);
    kept = old_values_.insert(old_values_.end(), {&store, new_page(store.type->element, 1)});
  }
  if (store.type->versioned()) return kept->page;
  return value_of(*store.type, find_stored(world_.state, &store, entity_));
}

void Witness::run_and_postpone(Hooks& hooks) {
  const bool adding = edge_.operation == Operation::add;
  const auto has_now = [&](const Store& store) {
    return has_component(world_.state, &store, entity_);
  };
  const auto has_after = [&](const Store& store) { return names(store) ? adding : has_now(store); };
  hooks.begin_choice(false);
  for (const Edge::Part& part : edge_.parts) hooks.choose_for(*part.store);
  for (Hook* hook : hooks.chosen()) {
    const bool now = hook->matches(has_now);
    const bool after = hook->matches(has_after);
    if (hook->kind == HookKind::unmatch && now && !after) hooks.run(*hook, entity_);
    if (hook->kind == HookKind::match && !now && after) hooks.postpone({hook, entity_, nullptr});
    if (hook->kind == HookKind::replace && now && after && names(*hook->replaced)) {
      hooks.postpone({hook, entity_, keep_old_value(*hook->replaced)});
    }
  }
}

void Witness::before() {
  if (world_.hooks != nullptr) run_and_postpone(*world_.hooks);
  if (world_.graveyard != nullptr) world_.graveyard->reserve(2 * edge_.parts.size());
  const bool adding = edge_.operation == Operation::add;
  for (const Edge::Part& part : edge_.parts) {
    Store& store = *part.store;
    std::byte* stored = store.observed == 0 ? nullptr : find_stored(world_.state, &store, entity_);
    if (store.feed != nullptr && (adding || stored != nullptr)) {
      store.feed->record(entity_, !adding             ? Change::removed
                                  : stored == nullptr ? Change::added
                                                      : Change::modified);
    }
    if (Graveyard* graveyard = graveyard_for(world_, store)) {
      if (stored != nullptr) graveyard->bury(store, entity_);
      if (adding) graveyard->note_added(store, entity_);
    }
    const auto kept = std::ranges::find(old_values_, &store, &OldValue::store);
    if (kept != old_values_.end() && !store.type->info.tag) {
      move_from_row(*store.type, kept->page, stored);
      header_of(kept->page).count = 1;
    }
  }
}

void Witness::after() const {
  if (world_.hooks != nullptr) world_.hooks->run_postponed();
}

bool is_observed(const WorldCore& world, Entity entity) noexcept {
  bool observed = world.fully_observed;
  for_each_observed(world, entity, [&](const Store& /*store*/) { observed = true; });
  return observed;
}

void witness_destruction(WorldCore& world, std::span<const Entity> entities) {
  std::size_t graves = 0;
  for (const Entity entity : entities) {
    if (world.hooks != nullptr) run_whole_entity_hooks(world, entity, HookKind::unmatch);
    if (world.graveyard == nullptr) continue;
    for_each_observed(world, entity,
                      [&](const Store& store) { graves += store.type->versioned() ? 0U : 1U; });
  }
  if (graves != 0) world.graveyard->reserve(graves);
  if (world.entity_feed != nullptr) world.entity_feed->record(entities, Change::removed);
  if (graves == 0 && world.feeds.empty()) return;
  for (const Entity entity : entities) {
    for_each_observed(world, entity, [&](Store& store) {
      if (store.feed != nullptr) store.feed->record(entity, Change::removed);
      if (Graveyard* graveyard = graveyard_for(world, store)) graveyard->bury(store, entity);
    });
  }
}

void prepare_spawns(const WorldCore& world, const Edge& edge, std::size_t count) {
  std::size_t graves = 0;
  for (const Edge::Part& part : edge.parts) {
    if (graveyard_for(world, *part.store) != nullptr) graves += count;
  }
  if (graves != 0) world.graveyard->reserve(graves);
}

void witness_spawns(WorldCore& world, const Edge& edge, std::uint32_t count) {
  retire_feeds(world);
  const Table& table = tables_of(world.state)[edge.to->index];
  for_each_last_run(world.state, table, count, [&](std::span<const Entity> entities) {
    if (world.entity_feed != nullptr) world.entity_feed->record(entities, Change::added);
    for (const Edge::Part& part : edge.parts) {
      if (part.store->feed != nullptr) part.store->feed->record(entities, Change::added);
      if (Graveyard* graveyard = graveyard_for(world, *part.store)) {
        for (const Entity entity : entities) graveyard->note_added(*part.store, entity);
      }
    }
  });
  Hooks* hooks = world.hooks;
  if (hooks == nullptr) return;
  const HookScope scope(world);
  hooks->begin_choice(true);
  for (const Edge::Part& part : edge.parts) hooks->choose_for(*part.store);
  const std::span<Hook* const> chosen = hooks->chosen();
  for_each_last_run(world.state, table, chosen.empty() ? 0 : count, [&](auto entities) {
    for (const Entity entity : entities) {
      for (Hook* hook : chosen) {
        if (hook->kind == HookKind::match && hook->matches(world.state, entity)) {
          hooks->run(*hook, entity);
        }
      }
    }
  });
  scope.settle();
}

void witness_spawns(WorldCore& world, std::span<const Entity> entities) {
  retire_feeds(world);
  if (world.entity_feed != nullptr) world.entity_feed->record(entities, Change::added);
  for (const Entity entity : entities) {
    for_each_observed(world, entity, [&](Store& store) {
      if (store.feed != nullptr) store.feed->record(entity, Change::added);
      if (Graveyard* graveyard = graveyard_for(world, store)) graveyard->note_added(store, entity);
    });
  }
  if (world.hooks == nullptr) return;
  const HookScope scope(world);
  for (const Entity entity : entities) run_whole_entity_hooks(world, entity, HookKind::match);
  scope.settle();
}

void run_replace_hooks(WorldCore& world, const Store& store, Entity entity, const void* old) {
  Hooks& hooks = *world.hooks;
  hooks.begin_choice(false);
  hooks.choose_for(store);
  for (Hook* hook : hooks.chosen()) {
    if (hook->replaced == &store && hook->matches(world.state, entity))
      hooks.run(*hook, entity, old);
  }
}

}  // namespace weft::detail
