// A draft's beginning and end, and all that it has for single types.
#include "world/draft.hpp"

#include <algorithm>
#include <bit>

#include "storage/sparse.hpp"
#include "world/unmet.hpp"

namespace weft::detail {
namespace {

/// The clock is never far from here, and it must not wrap.
constexpr std::uint64_t latest_clock = std::uint64_t{1} << 62;

void lengthen_set(const Family& family, Store& store, std::uint32_t rows) {
  const TypeRecord& type = *store.type;
  const std::uint32_t full = 1U << type.dense_shift;
  const std::uint32_t capacity = rows < full ? std::bit_ceil(rows) : full;
  for (std::uint32_t page = store.dense_capacity / full; page <= (rows - 1) / full; ++page) {
    size_page(store.owners, family.tree, page, family.entity_element, capacity);
    if (!type.info.tag) size_page(store.values, family.tree, page, type.element, capacity);
    store.dense_capacity = page * full + capacity;
  }
}

void check_counts(const WorldCore& world, const Store& store) {
  const TypeInfo& type = store.type->info;
  if (store.count > type.capacity) {
    fail(ErrorKind::limit, "cannot load ", store.count, " of ", type, ": its capacity is ",
         type.capacity);
  }
  if ((store.count != 0 && !type.tag) || store.resource.size != 0 || store.input.size != 0 ||
      store.last_events.size != 0) {
    check_shareable(world, type);
  }
}

}  // namespace

void admit_load(WorldHead& world, std::string_view call) {
  claim_unmet(admit_between_ticks(world, call), true);
}

void admit_scene(WorldHead& world) { declare_built_in_types(admit_change(world, "spawn_scene")); }

void truncate_page(PageMap& map, const Family& family, std::uint32_t page, std::uint32_t count) {
  const PageHeader& shared = header_of(map.at(page));
  if (shared.element->trivial() || shared.count <= count) return;
  std::byte* values = own_page(map, family.tree, page);
  PageHeader& header = header_of(values);
  destroy_at(*header.element, values + count * header.element->size, header.count - count);
  header.count = count;
}

Draft::Data::Data(WorldCore& target, const State& start)
    : world(target),
      base(start),
      changing(target, gate_changing),
      stores(target.stores.size(), target.pool),
      links(target.stores.size(), target.pool),
      released(target.pool),
      displaced(target.pool),
      chunks(target.pool) {
  static_cast<StateData&>(state) = share<StateData>(base);
  state.family = &world.family();
  state.max_entities = world.state.max_entities;
  state.stores = links.data();
  state.store_count = static_cast<std::uint32_t>(links.size());
  for (std::uint32_t id = 0; id < links.size(); ++id) {
    if (world.stores[id] == nullptr) continue;
    links[id] = &stores[id];
    stores[id].type = world.stores[id]->type;
    if (const Store* kept = store_at(base, id)) {
      static_cast<StoreData&>(stores[id]) = share<StoreData>(*kept);
    }
  }
}

Draft::Data::~Data() {
  for (Store& store : stores) clear(store.values);
  for (Store& store : stores) clear_all<StoreData>(store);
  clear_all<StateData>(state);
}

Draft::Draft(WorldHead& world, const State& base, const Counters& counters) {
  expect_sound(counters.clock != 0 && counters.clock < latest_clock, "its clock is out of range");
  expect_sound(counters.slots <= max_slots, "it has too many entity slots");
  auto& core = static_cast<WorldCore&>(world);
  core.store_for(type_info<UnmetTypes>);
  data_ = world.pool->make<Data>(core, base);
  State& state = data_->state;
  state.tick = counters.tick;
  state.seed = counters.seed;
  state.clock = counters.clock;
  state.slot_count = std::max(base.slot_count, counters.slots);
  data_->final_slots = counters.slots;
  data_->made_slots = base.slot_count;
  data_->waiting_slots = state.slot_count - base.slot_count;
}

Draft::~Draft() { data_->world.pool->unmake(data_); }

void Draft::put_value(const TypeInfo& type, std::uint32_t row, void* value) {
  if (type.tag) return;
  Store& store = data_->store_of(type);
  const Element& element = store.type->element;
  std::byte* page = own_page(store.values, data_->family().tree, data_->page_of(row));
  std::byte* place = row_address(type, page, data_->row_in_page(row));
  if (data_->row_in_page(row) < header_of(page).count) {
    destroy_at(element, place);
  } else {
    ++header_of(page).count;
  }
  move_to_row(*store.type, place, value);
}

std::span<std::byte> Draft::own_rows(const TypeInfo& type, std::uint32_t row, std::uint32_t most) {
  std::byte* page =
      own_page(data_->store_of(type).values, data_->family().tree, data_->page_of(row));
  const std::uint32_t first = data_->row_in_page(row);
  return {page + first * type.lifetime.size,
          std::min(most, (1U << data_->shift) - first) * type.lifetime.size};
}

void Draft::Data::release_position(std::uint32_t position) {
  const std::uint32_t slot = dense_owner(*set, position).index();
  if (sparse_position(*set, slot) != position + 1) return;
  std::byte* page = own_page(set->positions, family().tree, slot >> sparse_bits);
  reinterpret_cast<std::uint32_t*>(page)[slot & sparse_mask] = 0;
}

void Draft::Data::place_position(Entity entity, std::uint32_t position) {
  expect_sound(find_slot(state, entity) != nullptr, entity, " has a ", set->type->info,
               " but is not alive");
  if (position < kept_rows) release_position(position);
  std::byte* page = own_zeroed_page(set->positions, family().tree, entity.index() >> sparse_bits,
                                    family().number_element, sparse_mask + 1);
  std::uint32_t& place = reinterpret_cast<std::uint32_t*>(page)[entity.index() & sparse_mask];
  if (place != 0) displaced.push_back({entity.index(), place - 1});
  place = position + 1;
  own_page(set->owners, family().tree, page_of(position));
  dense_owner(*set, position) = entity;
}

std::uint32_t Draft::open_set(const TypeInfo& type, std::uint32_t rows) {
  Data& data = *data_;
  Store& store = data.store_of(type);
  expect_sound(type.storage == Storage::sparse, type, " is not sparse");
  expect_sound(rows <= data.state.alive, "there are more of ", type, " than entities");
  data.set = &store;
  data.shift = store.type->dense_shift;
  data.kept_rows = std::min(rows, store.count);
  for (std::uint32_t position = rows; position < store.count; ++position) {
    data.release_position(position);
    if (type.tag || (position != rows && data.row_in_page(position) != 0)) continue;
    truncate_page(store.values, data.family(), data.page_of(position), data.row_in_page(position));
  }
  if (rows > store.dense_capacity) lengthen_set(data.family(), store, rows);
  store.count = rows;
  return data.kept_rows;
}

void Draft::close_set() {
  const Store& store = *data_->set;
  for (const auto [slot, from] : data_->displaced) {
    const Entity owner = dense_owner(store, from);
    expect_sound(owner.index() != slot, owner, " has two of ", store.type->info);
  }
  data_->displaced.clear();
}

void Draft::clear_list(const TypeInfo& type, List StoreData::* list) {
  clear(data_->store_of(type).*list);
}

void Draft::append(const TypeInfo& type, List StoreData::* list, void* value) {
  Store& store = data_->store_of(type);
  expect_sound(list != &StoreData::resource || store.resource.size == 0, type,
               " is a resource twice");
  append_events(store.*list, *store.type, static_cast<std::byte*>(value), 1, false);
}

void Draft::set_own_input(const TypeInfo& type, std::uint32_t count) {
  Store& store = data_->store_of(type);
  expect_sound(count <= store.input.size, "the events of ", type, " are miscounted");
  store.own_input = count;
}

void Draft::set_record(const TypeInfo& type, const SystemRecord& system, bool tracked) {
  Store& store = data_->store_of(type);
  store.system = system;
  if (std::exchange(store.tracked, tracked) == tracked) return;
  clear(store.row_stamps);
  clear(store.chunk_stamps);
}

void Draft::Data::write_stamp(Store& store, std::uint32_t slot, Stamp stamp) {
  prepare_chunk_stamps(state, store);
  own_row_stamp(state, store, slot) = {stamp.added, stamp.changed, store.chunk_writes};
  ChunkStamp& chunk = *find_chunk_stamp(store, chunk_of(slot_at(state, slot).location));
  chunk.latest = std::max({chunk.latest, stamp.added, stamp.changed});
}

void Draft::set_stamp(const TypeInfo& type, std::uint32_t slot, Stamp stamp) {
  Store& store = data_->store_of(type);
  Stamp old;
  expect_sound(store.tracked && find_stamp(data_->state, store, slot, old), "slot ", slot,
               " has a stamp for no ", type);
  data_->write_stamp(store, slot, stamp);
}

void Draft::clear_seen(const TypeInfo& system) { clear(data_->store_of(system).row_stamps); }

void Draft::set_seen(const TypeInfo& system, std::uint32_t slot, std::uint64_t clock) {
  own_row_stamp(data_->state, data_->store_of(system), slot).changed = clock;
}

void Draft::set_floor(std::uint32_t slot, std::uint64_t generation) {
  expect_sound(generation <= max_generation, "slot ", slot, " has too high a generation");
  const Family& family = data_->family();
  std::byte* page = own_zeroed_page(data_->state.floors, family.tree, slot >> sparse_bits,
                                    family.number_element, sparse_mask + 1);
  reinterpret_cast<std::int32_t*>(page)[slot & sparse_mask] = static_cast<std::int32_t>(generation);
}

Snapshot Draft::finish() {
  Data& data = *data_;
  State& state = data.state;
  for (Store* store : data.links) {
    if (store == nullptr) continue;
    check_counts(data.world, *store);
    if (!store->type->in_tables() && store->count != 0) {
      for (const Entity gone : data.released) {
        const std::uint32_t position = sparse_position(*store, gone.index());
        expect_sound(position == 0 || dense_owner(*store, position - 1) != gone, gone, " has a ",
                     store->type->info, " but is not alive");
      }
    }
    if (store->type->info.indexed()) data.reindex(*store);
    void_all_marks<StoreData>(*store);
  }
  void_all_marks<StateData>(state);
  return freeze(state, false);
}

}  // namespace weft::detail
