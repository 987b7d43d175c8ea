// Reading and writing single values: components, resources and events.
#include <algorithm>

#include "storage/replicas.hpp"
#include "storage/sparse.hpp"
#include "world/core.hpp"
#include "world/feed.hpp"
#include "world/graveyard.hpp"

namespace weft::detail {
namespace {

Store* known_store(const WorldHead& world, const TypeInfo& type) noexcept {
  const TypeSlot& slot = world.types[type.hash % WorldHead::type_slots];
  return slot.type == &type ? slot.store : find_store(world.state, type);
}

void find_in_columns(const State& state, const Store& store, std::span<const Entity> entities,
                     const void** found) noexcept {
  constexpr std::size_t ahead = 24;
  const State view = state;  // Copies, which the stores to `found` cannot change.
  const PageMap pages = store.values;
  const std::size_t size = store.type->element.size;
  const auto prefetch_slot = [&](Entity entity) {
    if (entity.index() < view.slot_count) WEFT_PREFETCH(&slot_at(view, entity.index()));
  };
  for (std::size_t i = 0; i < std::min(ahead, entities.size()); ++i) prefetch_slot(entities[i]);
  for (std::size_t i = 0; i < entities.size(); ++i) {
    if (i + ahead < entities.size()) prefetch_slot(entities[i + ahead]);
    const Slot* slot = find_slot(view, entities[i]);
    const std::byte* page = slot == nullptr ? nullptr : pages.find(chunk_of(slot->location));
    found[i] = page == nullptr ? nullptr : page + row_of(slot->location) * size;
    WEFT_PREFETCH(found[i]);
  }
}

}  // namespace

void* write_access(WorldHead& world, Entity entity, const TypeInfo& type) {
  Store* store = known_store(world, type);
  if (store == nullptr || find_slot(world.state, entity) == nullptr) return nullptr;
  return write_access(static_cast<WorldCore&>(world), entity, *store);
}

void* write_access(WorldCore& core, Entity entity, Store& store) {
  const TypeInfo& type = store.type->info;
  check_write(core, type, store.readers, false);
  if (type.indexed()) {
    fail(ErrorKind::misuse, "write access to ", type,
         ", which is indexed and so cannot change in place; replace it with add");
  }
  const Location location = slot_at(core.state, entity.index()).location;
  std::uint32_t at = location;
  std::uint32_t page = chunk_of(location);
  std::uint32_t row = row_of(location);
  if (store.type->in_tables()) {
    if (type.tag ? !table_has(core.state, store, location) : store.values.find(page) == nullptr)
      return nullptr;
  } else {
    const std::uint32_t position = sparse_position(store, entity.index());
    if (position == 0) return nullptr;
    at = position - 1;
    page = dense_page(store, at);
    row = dense_row(store, at);
  }
  if (!type.tag && !store.values.is_mine(page)) {
    core.pages_changed();
    if (store.journal != nullptr) {
      static_cast<Replicas*>(store.journal)->prepare_row(store, at, core.retire());
    } else {
      own_page(store.values, core.family().tree, page, core.retire());
    }
  }
  if (store.tracked) {
    prepare_stamp(core.state, store, entity.index());
    stamp_changed(store, entity.index(), chunk_of(location), core.state.clock);
  }
  if (store.feed != nullptr) store.feed->record(entity, Change::modified);
  return type.tag ? tag_bytes : row_address(type, store.values.at(page), row);
}

void find_many(const State& state, const TypeInfo& type, std::span<const Entity> entities,
               const void** found, std::size_t found_size) {
  if (found_size < entities.size()) {
    fail(ErrorKind::misuse, "find_many<", type, "> was given ", entities.size(),
         " entities but room for only ", found_size, " results");
  }
  const Store* store = find_store(state, type);
  if (store != nullptr && store->type->in_tables() && !type.tag) {
    find_in_columns(state, *store, entities, found);
    return;
  }
  for (const Entity entity : entities) {
    std::byte* stored = find_stored(state, store, entity);
    *found++ = stored == nullptr ? nullptr : value_of(*store->type, stored);
  }
}

void* set_resource(WorldHead& world, const TypeInfo& type, void* value) {
  WorldCore& core = core_of(world);
  check_write(core, type, 0, true);
  check_shareable(core, type);
  Store& store = core.store_for(type);
  check_write(core, type, store.resource_readers, true);
  const Element& element = store.type->element;
  List& list = store.resource;
  if (core.graveyard != nullptr && !store.type->versioned()) {
    core.graveyard->reserve(1);
    std::byte* page = new_page(element, 1);
    core.graveyard->bury_resource(store);
    list = {page, 0, true};
  } else if (list.page != nullptr && !is_shared(list.page)) {
    destroy_at(element, list.page);
  } else {
    std::byte* page = new_page(element, 1);
    Finally undo([&] { release(page); });
    if (list.page != nullptr) core.retire()->add(list.page);
    undo.dismiss();
    list = {page, 0, true};
  }
  move_into(element, list.page, value);
  set_size(list, 1);
  return list.page;
}

void* write_resource(WorldHead& world, const TypeInfo& type) {
  Store* store = known_store(world, type);
  if (store == nullptr || store->resource.page == nullptr) return nullptr;
  auto& core = static_cast<WorldCore&>(world);
  check_write(core, type, store->resource_readers, true);
  if (!store->resource.mine) reserve(store->resource, store->type->element, 1, core.retire());
  return store->resource.page;
}

bool remove_resource(WorldHead& world, const TypeInfo& type) {
  WorldCore& core = admit_change(world, "remove_resource", type.storage == Storage::unversioned);
  Store* store = known_store(world, type);
  if (store == nullptr || store->resource.page == nullptr) return false;
  if (core.graveyard != nullptr && !store->type->versioned()) {
    core.graveyard->reserve(1);
    core.graveyard->bury_resource(*store);
  } else if (core.in_tick) {  // The running member may hold it, even as `this`.
    core.retired.add(store->resource.page);
    store->resource = {};
  }
  clear(store->resource);
  core.expire_references();
  return true;
}

void append_events(List& list, const TypeRecord& type, std::byte* events, std::size_t count,
                   bool folding) {
  const Element& element = type.element;
  const auto combine = folding ? type.info.combine : nullptr;
  reserve(list, element, combine != nullptr ? 1 : list.size + count);
  for (std::size_t i = 0; i < count; ++i, events += element.size) {
    if (combine != nullptr && list.size != 0) {
      combine(list.page, events);
    } else {
      move_into(element, list.page + list.size * element.size, events);
      set_size(list, list.size + 1);
    }
  }
}

void take_input(Store& store) {
  List input = std::exchange(store.input, {});
  store.own_input = 0;
  if (store.type->info.combine == nullptr || input.size < 2) {
    store.events = input;
    return;
  }
  const Finally drop([&] { clear(input); });
  reserve(input, store.type->element, input.size);
  append_events(store.events, *store.type, input.page, input.size, true);
}

void emit(WorldHead& world, const TypeInfo& type, void* event) {
  WorldCore& core = core_of(world);
  check_write(core, type, 0, true);
  check_shareable(core, type);
  Store& store = core.store_for(type);
  core.note_events(store);
  append_events(store.input, *store.type, static_cast<std::byte*>(event), 1, false);
}

void fail_absent(const State& state, Entity entity, const TypeInfo& type, Asked asked) {
  const bool dead = find_slot(state, entity) == nullptr;
  if (asked == Asked::previous) {
    fail(ErrorKind::absent, "there is no previous ", type, ": ", entity,
         dead ? " was not alive" : " did not have it", " as the transaction began; ask had first");
  }
  fail(ErrorKind::absent, asked == Asked::get ? "cannot get " : "cannot set ", type, ": ", entity,
       dead ? " is not alive" : " does not have it",
       asked == Asked::get ? "; use find, which gives null, where that is expected"
                           : "; ask has first, or use add");
}

void fail_no_resource(const TypeInfo& type) {
  fail(ErrorKind::absent, "there is no resource ", type,
       "; call set_resource first, or use find_resource, which gives null");
}

Stats stats_of(const State& state) noexcept {
  if (state.family == nullptr) return {};
  const auto occupied = [](const Table& table) { return table.rows() != 0; };
  return {state.alive, static_cast<std::size_t>(std::ranges::count_if(tables_of(state), occupied)),
          state.family->pool.bytes_used(), state.family->pool.bytes_reserved()};
}

}  // namespace weft::detail
