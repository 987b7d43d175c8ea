// A live world: its versioned state, and the caches and guards that are not versioned.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "storage/state.hpp"
#include "storage/tables.hpp"
#include "weft/world/commands.hpp"
#include "weft/world/head.hpp"
#include "world/edges.hpp"

namespace weft::detail {

/// A cache that a higher layer keeps in a world.
class Attachment {
 public:
  Attachment() = default;
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;
  virtual void dispose(Pool& pool) noexcept = 0;

 protected:
  ~Attachment() = default;
};

class Graveyard;
class Hooks;
class Supervisor;
struct WorldCore;

enum class Outcome : std::uint8_t { open, committed, aborted };

/// The `SharedWorld` that a world works for.
class Sponsor {
 public:
  /// The world has met a type. Whatever a commit will need for it is allocated now.
  virtual void admit(Store& store) = 0;
  /// Frees what it keeps only for speed.
  virtual void compact() noexcept {}

 protected:
  ~Sponsor() = default;
};

struct WorldCore : WorldHead {
  /// Takes over a reference to the family.
  explicit WorldCore(Family& family);
  WorldCore(const WorldCore&) = delete;
  WorldCore& operator=(const WorldCore&) = delete;
  ~WorldCore();

  [[nodiscard]] Family& family() const noexcept { return *state.family; }

  /// Makes it if the world has not met the type.
  Store& store_for(const TypeInfo& type);
  Store& store_for(const TypeRecord& type);

  /// Starts keeping change stamps for a type.
  void track(Store& store) noexcept;
  void note_events(Store& store) noexcept;
  /// For when a hook or a feed has come or gone. It is safe in the middle of any call.
  void observers_changed() noexcept;
  void dismiss_sponsor() noexcept;

  /// For when pages have been copied or shared, and every entity is where it was.
  void pages_changed() noexcept {
    ++revision;
    ++page_revisions;
  }
  /// It stays the same while no row moves and no parent changes.
  [[nodiscard]] std::uint64_t arrangement() const noexcept { return revision - page_revisions; }

  /// For when pages have become shared.
  void close() noexcept;
  /// For when tables have gone or what is tracked has changed: drops all that depends on them.
  void forget_tables() noexcept;
  void drop_attachments() noexcept;

  /// Where a page goes when write access replaces it.
  RetiredPages* retire() noexcept {
    if (!in_tick) gate |= gate_retired;
    return &retired;
  }
  /// References have expired. Within a tick, members may still hold some.
  void expire_references() noexcept;

  Vector<Store*> stores;
  Vector<Store*> sparse_stores;  ///< Ordered by name.
  Vector<Store*> event_stores;
  Vector<Store*> indexed_stores;
  Tables tables;
  Edges edges;
  RetiredPages retired;
  std::uint64_t table_epoch = 1;     ///< Grows in `forget_tables`.
  std::uint64_t page_revisions = 0;  ///< How much of `revision` is due to `pages_changed`.
  std::uint64_t next_tape_serial = 1;
  bool forked = false;
  bool hookless = false;  ///< It installs no declared hooks.
  bool in_tick = false;
  const TypeInfo* running_system = nullptr;
  Attachment* query_cache = nullptr;
  Attachment* schedule_cache = nullptr;
  Attachment* bundles = nullptr;
  Attachment* copier = nullptr;
  Attachment* reaper = nullptr;
  std::uint32_t applying = 0;  ///< Tapes of commands that are being applied.
  Store* unmet = nullptr;      ///< That of `UnmetTypes`, once the world has met it.

  Hooks* hooks = nullptr;  ///< Null until there has been one.
  Vector<std::shared_ptr<Feed>> feeds;
  Feed* entity_feed = nullptr;
  bool observed = false;        ///< Something must hear of some changes.
  bool fully_observed = false;  ///< Of every spawn and destruction.
  Attachment* mailbox = nullptr;
  Sponsor* sponsor = nullptr;
  Graveyard* graveyard = nullptr;  ///< Set during a transaction.
  /// For whoever must learn how the running transaction ends. Null unless someone has asked.
  std::shared_ptr<Outcome> outcome;
  std::shared_ptr<Supervisor> supervisor;

 private:
  Store& make_store(const TypeRecord& type);
  void enrol(Store& store);
};

/// Makes it when it is first wanted.
template <class Cache>
Cache& attached(WorldCore& world, Attachment*& holder) {
  if (holder == nullptr) holder = world.pool->make<Cache>(*world.pool);
  return static_cast<Cache&>(*holder);
}

[[noreturn]] void fail_moved_from();
[[noreturn]] void fail_outside_transaction();

/// Fails for a world that has been moved from, or that only a transaction may use.
inline WorldCore& core_of(WorldHead& head) {
  if ((load_relaxed(head.gate) & gate_moved) != 0) fail_moved_from();
  if ((load_relaxed(head.gate) & gate_shared) != 0) fail_outside_transaction();
  return static_cast<WorldCore&>(head);
}

/// Fails during a pass or a hook, naming `call` and its `Commands` form. `unversioned` is for a
/// change that hooks may make as they follow a restore.
WorldCore& admit_change(WorldHead& head, std::string_view call, bool unversioned = false);

/// The same for a call that has no such form.
WorldCore& admit_outside_passes(WorldHead& head, std::string_view call);

/// Fails during a pass, a hook or a tick.
WorldCore& admit_between_ticks(WorldHead& head, std::string_view call);

/// Fails if a running pass only reads the type. `readers` is the store's count of such passes.
void check_write(const WorldCore& world, const TypeInfo& type, std::uint32_t readers,
                 bool resource);

[[noreturn]] void fail_unshareable(const TypeInfo& type);

/// Fails if a value could not be committed to the `SharedWorld` that the world works for.
inline void check_shareable(const WorldCore& world, const TypeInfo& type) {
  if (world.sponsor != nullptr && !type.copyable && type.storage != Storage::unversioned) {
    fail_unshareable(type);
  }
}

/// Holds a gate for a scope.
class GateScope {
 public:
  GateScope(WorldHead& world, Gate gate) noexcept : world_(world), bits_(gate & ~world.gate) {
    world.gate |= bits_;
  }
  GateScope(const GateScope&) = delete;
  GateScope& operator=(const GateScope&) = delete;
  ~GateScope() { world_.gate &= ~bits_; }

 private:
  WorldHead& world_;
  std::uint32_t bits_;
};

/// For an entity that is alive.
void* write_access(WorldCore& core, Entity entity, Store& store);

/// Destroys distinct, live entities in order, with all that depend on them: all of them or none.
void destroy_many(WorldCore& world, std::span<const Entity> entities);

/// Puts the rows of tables in a new order. `order` has all rows of each, table by table.
void reorder_rows(WorldCore& world, std::span<const Location> order);

/// Readies a tape for recording commands.
inline void begin_commands(WorldCore& world, Tape& tape) noexcept {
  tape.serial = world.next_tape_serial++;
  tape.spawns = 0;
}
/// Both leave the tape empty, also when a command fails.
void apply_commands(WorldCore& world, Tape& tape);
void drop_commands(Tape& tape) noexcept;
/// Applies the commands after the first `begun`, counting each as it begins, and leaves the tape.
void resume_commands(WorldCore& world, const Tape& tape, std::size_t& begun);

/// Moves events to the end of a list. `folding`, those with a `combine` go into its one event.
void append_events(List& list, const TypeRecord& type, std::byte* events, std::size_t count,
                   bool folding);

/// Makes the input the first events of a tick. It is folded only now, so that a `History` can tell
/// what came from outside.
void take_input(Store& store);

}  // namespace weft::detail
