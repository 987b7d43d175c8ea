#include "world/versions.hpp"

namespace weft {
namespace detail {
namespace {

/// One block: this, then the stores, then the pointers to them.
struct FrozenState : State {
  mutable std::atomic<std::uint32_t> references{1};
  std::size_t size = 0;
  std::pmr::memory_resource* memory = nullptr;
};

}  // namespace

const TypeInfo* find_uncopyable(const WorldCore& world) noexcept {
  for (const Store* store : world.stores) {
    if (store == nullptr || !store->type->versioned() || store->type->info.copyable) continue;
    if ((store->count != 0 && !store->type->info.tag) || store->resource.size != 0 ||
        store->input.size != 0 || store->last_events.size != 0) {
      return &store->type->info;
    }
  }
  return nullptr;
}

void void_marks(WorldCore& world) noexcept {
  world.close();
  void_all_marks<StateData>(world.state);
  for (Store* store : world.stores) {
    if (store != nullptr && store->type->versioned()) void_all_marks<StoreData>(*store);
  }
}

Snapshot freeze(const State& state, bool for_reader) {
  std::size_t used = 0;
  for (const Store* store : stores_of(state)) used += store != nullptr ? 1 : 0;
  const std::size_t size =
      sizeof(FrozenState) + used * sizeof(Store) + state.store_count * sizeof(Store*);
  std::pmr::memory_resource& memory =
      for_reader ? state.family->pool.upstream() : state.family->pool;
  void* block = try_allocate(memory, size, alignof(FrozenState));
  if (block == nullptr) fail_out_of_memory(size);
  auto* frozen = ::new (block) FrozenState;
  auto* next = reinterpret_cast<Store*>(frozen + 1);
  static_cast<StateData&>(*frozen) = share<StateData>(state);
  frozen->size = size;
  frozen->memory = &memory;
  frozen->family = state.family;
  frozen->family->retain();
  frozen->stores = reinterpret_cast<Store**>(next + used);
  for (const Store* store : stores_of(state)) {
    frozen->stores[frozen->store_count++] =
        store == nullptr ? nullptr
                         : ::new (next++) Store{share(versioned_part(*store)), store->type, {}};
  }
  return Snapshot(frozen);
}

void retain_snapshot(const State& state) noexcept {
  static_cast<const FrozenState&>(state).references.fetch_add(1, std::memory_order_relaxed);
}

void release_snapshot(const State& state) noexcept {
  auto& frozen = const_cast<FrozenState&>(static_cast<const FrozenState&>(state));
  if (frozen.references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  for (Store* store : stores_of(frozen)) {
    if (store != nullptr) clear_all<StoreData>(*store);
  }
  clear_all<StateData>(frozen);
  Family& family = *frozen.family;
  frozen.memory->deallocate(&frozen, frozen.size, alignof(FrozenState));
  family.release();
}

}  // namespace detail

Snapshot World::snapshot() const {
  detail::WorldCore& world = detail::admit_between_ticks(*head_, "snapshot");
  if (const detail::TypeInfo* type = detail::find_uncopyable(world)) {
    detail::fail(ErrorKind::misuse, "cannot take a snapshot while the world holds a ", *type,
                 ", which cannot be copied; make it copyable, or set Traits<", *type,
                 ">::storage to Storage::unversioned");
  }
  detail::void_marks(world);
  Snapshot snapshot = detail::freeze(world.state, false);
  world.expire_references();
  return snapshot;
}

}  // namespace weft
