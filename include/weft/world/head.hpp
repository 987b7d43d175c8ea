// The part of a world that inlined code reads, and the compiled functions that it falls back on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "weft/base/entity.hpp"
#include "weft/base/type_info.hpp"
#include "weft/storage/state.hpp"
#include "weft/storage/ties.hpp"
#include "weft/world/bundle.hpp"

namespace weft {

class World;

/// What a world holds, and the memory of its whole family: itself, its forks and their snapshots.
struct Stats {
  std::size_t entities = 0;
  std::size_t tables = 0;  ///< That hold an entity now.
  std::size_t bytes_used = 0;
  std::size_t bytes_reserved = 0;  ///< Also what waits to be reused; `compact` returns that.
};

namespace detail {

class Partition;

/// Reasons why a change must take the compiled path. The last is a counter.
enum Gate : std::uint32_t {
  gate_retired = 1,     ///< Replaced pages wait for references to expire.
  gate_moved = 2,       ///< The world was moved from.
  gate_parallel = 4,    ///< Any thread may be reading.
  gate_changing = 8,    ///< Components' constructors and destructors are running.
  gate_restoring = 16,  ///< Hooks are following a restore, and may change only unversioned data.
  gate_partial = 32,    ///< It serves a transaction without `FullAccess`.
  gate_shared = 64,     ///< It is in a `SharedWorld`, and no transaction has it.
  gate_pass = 128,
};

struct TypeSlot {
  const TypeInfo* type;
  Store* store;
};

/// Where a bundle of plain table components is spawned.
struct Route {
  static constexpr std::size_t max_size = 16;

  const Bundle* bundle;
  OpenTable* table;
  std::uint8_t columns[max_size];
};

struct WorldHead {
  static constexpr std::uint32_t type_slots = 256;
  static constexpr std::uint32_t route_slots = 64;

  std::uint32_t gate = 0;
  std::uint32_t slot_limit = 0;  ///< New slots below it need no larger page.
  std::uint64_t revision = 1;    ///< Grows when rows, pages, sharing or systems' switches change.
  State state;
  Pool* pool = nullptr;
  World* owner = nullptr;
  Partition* partition = nullptr;
  std::uint64_t restores = 0;  ///< How many there have been, loads among them.
  /// Indexed by hashes known at compile time. Whatever is not here is found by a call.
  TypeSlot types[type_slots] = {};
  Route routes[route_slots] = {};

  template <class T>
  [[nodiscard]] WEFT_INLINE Store* store() const noexcept {
    const TypeSlot& slot = types[type_info<T>.hash % type_slots];
    if (slot.type == &type_info<T>) [[likely]] {
      return slot.store;
    }
    return find_store(state, type_info<T>);
  }
};

/// For a world with a partition. 0 if the entity has none.
WEFT_PURE std::uint64_t global_id(const WorldHead& world, Entity entity) noexcept;

/// What stands for an entity wherever a result depends on its identity. `world` may be null.
WEFT_INLINE std::uint64_t identity_of(const WorldHead* world, Entity entity) noexcept {
  if (world != nullptr && world->partition != nullptr) [[unlikely]] {
    return global_id(*world, entity);
  }
  return entity.bits();
}

/// What a query reads.
struct Source {
  enum class Mode : std::uint8_t {
    exclusive,  ///< A world that this thread may change.
    shared,     ///< A const world or a snapshot, which other threads may be reading.
    pinned,     ///< A world as it stood when the running pass began.
  };

  const State* state;
  WorldHead* world;  ///< Null for a snapshot.
  Mode mode;
  std::uint64_t since = 0;  ///< For a system's query: later changes match its filters.
  std::uint32_t place = 0;  ///< Tells apart the random streams of one tick and entity.
  bool in_tasks = false;    ///< Several threads may run its passes that only read.

  /// What the queries within a pass over it read.
  [[nodiscard]] Source pinned() const noexcept { return {state, world, Mode::pinned, 0, place}; }
};

Entity spawn(WorldHead& world, const Bundle& bundle, Values values);
bool add(WorldHead& world, Entity entity, const Bundle& bundle, Values values);
/// Moves the entity's row if that needs no preparation. Otherwise it gives null columns.
Vacancy try_move_for_add(WorldHead& world, Entity entity, const Bundle& bundle) noexcept;
bool remove(WorldHead& world, Entity entity, const Bundle& bundle);
bool destroy(WorldHead& world, Entity entity);

bool set_parent(WorldHead& head, Entity child, Entity parent);
/// Moves from `value`.
bool link(WorldHead& head, Entity source, Entity target, const RelationInfo& relation, void* value);
bool unlink(WorldHead& head, Entity source, Entity target, const RelationInfo& relation);

/// What becomes of the `Prefab` tag in a copy of a subtree.
enum class Copy : std::uint8_t { clone, instance, prefab };

/// The values replace or join those of the copy of `top`.
Entity copy_subtree(WorldHead& head, Entity top, Copy kind, const Bundle& bundle,
                    void* const* values);

/// What is stored for the component, ready to be written; null if it is absent.
void* write_access(WorldHead& world, Entity entity, const TypeInfo& type);

void* set_resource(WorldHead& world, const TypeInfo& type, void* value);
void* write_resource(WorldHead& world, const TypeInfo& type);
bool remove_resource(WorldHead& world, const TypeInfo& type);
void emit(WorldHead& world, const TypeInfo& type, void* event);

enum class Asked : std::uint8_t { get, set, previous };
[[noreturn]] void fail_absent(const State& state, Entity entity, const TypeInfo& type,
                              Asked asked = Asked::get);
[[noreturn]] void fail_no_resource(const TypeInfo& type);

void find_many(const State& state, const TypeInfo& type, std::span<const Entity> entities,
               const void** found, std::size_t found_size);
void validate(const State& state);
Stats stats_of(const State& state) noexcept;

}  // namespace detail
}  // namespace weft
