// For extensions that put a whole state together, from input that cannot be trusted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "weft/world/contents.hpp"
#include "weft/world/world.hpp"

namespace weft::detail {

/// Fails where `restore` would, naming `call`. Each type that the world knows has then taken what
/// an earlier load left for it.
void admit_load(WorldHead& world, std::string_view call);

/// Lets a draft that is made after it have links of the relation.
void admit_links(WorldHead& world, const RelationInfo& relation);

/// Fails where `spawn` would, and makes the world know the built-in types.
void admit_scene(WorldHead& world);

/// `World::merge`, in the order of the source's slots instead of its tables.
EntityMap merge_by_slot(WorldHead& world, const State& source);

/// A state in the making, which the world does not see. Call the members in the order of their
/// declaration; any that finds its arguments unsound fails. The time of each follows what it
/// changes. The types must be ones that the world knows.
class Draft {
 public:
  struct Counters {
    std::uint64_t tick = 0;
    std::uint64_t seed = 0;
    std::uint64_t clock = 1;
    std::uint32_t slots = 0;
  };

  struct Placement {
    std::uint32_t position;
    Entity entity;
  };

  /// Starts as `base`, which is `empty_state` or a snapshot of the world, and outlives it.
  Draft(WorldHead& world, const State& base, const Counters& counters);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  /// Takes slots off the front of the free list, or with `none` takes all that are dead. Each must
  /// then be given again, as an entity's or a dead one, unless it is past the new count of slots.
  void reopen_dead(std::uint32_t count);
  void keep_tables(std::uint32_t count);

  /// Resizes a table, or adds the next one, and gives how many rows it keeps. Each row after those
  /// must get an entity, and then values in ascending order. `types` are all of the table's if it
  /// is new or grows, and otherwise those that will be written.
  std::uint32_t open_table(std::uint32_t index, std::span<const TypeInfo* const> types,
                           std::uint32_t rows);
  /// These are for rows of what was opened last.
  void put_entities(std::uint32_t row, std::span<const Entity> entities);
  void put_consecutive(std::uint32_t row, Entity first, std::uint32_t count);
  /// Leaves `value` to be destroyed.
  void put_value(const TypeInfo& type, std::uint32_t row, void* value);
  /// For a trivially copyable type that is no tag and not in lanes: the bytes of up to `most` rows.
  std::span<std::byte> own_rows(const TypeInfo& type, std::uint32_t row, std::uint32_t most);

  /// Puts slots on the front of the free list, each with its last id, and ends the tables.
  void close_entities(std::span<const Entity> dead);

  /// Like `open_table`, for a sparse type.
  std::uint32_t open_set(const TypeInfo& type, std::uint32_t rows);
  void close_set();

  /// For `resource`, `input` and `last_events`.
  void clear_list(const TypeInfo& type, List StoreData::* list);
  void append(const TypeInfo& type, List StoreData::* list, void* value);
  void set_own_input(const TypeInfo& type, std::uint32_t count);

  void unlink(const RelationInfo& relation, Entity source, Entity target);
  /// Makes it the newest link, or replaces the value of one that exists.
  void link(const RelationInfo& relation, Entity source, Entity target, void* value);
  /// Orders the entities at one end of the links as the base has them, except for those listed.
  void order_link_ends(const RelationInfo& relation, End end, std::uint32_t count,
                       std::span<const Placement> placements);

  void set_record(const TypeInfo& type, const SystemRecord& system, bool tracked);
  void set_stamp(const TypeInfo& type, std::uint32_t slot, Stamp stamp);
  void clear_seen(const TypeInfo& system);
  void set_seen(const TypeInfo& system, std::uint32_t slot, std::uint64_t clock);

  /// Call it once, even with no children.
  void detach(std::span<const Entity> children);
  void append_children(Entity parent, std::span<const Entity> children);

  void set_floor(std::uint32_t slot, std::uint64_t generation);

  /// What `restore` can take.
  [[nodiscard]] Snapshot finish();

 private:
  struct Data;
  Data* data_;
};

}  // namespace weft::detail
