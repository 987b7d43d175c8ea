// Tells hooks, feeds and the running transaction of structural changes.
#pragma once

#include "world/hooks.hpp"

namespace weft::detail {

/// One `add` or `remove`.
class Witness {
 public:
  Witness(WorldCore& world, Entity entity, const Edge& edge) noexcept
      : world_(world), entity_(entity), edge_(edge), old_values_(world.pool) {}
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;
  ~Witness();

  /// Call it when the change can no longer fail by itself. It moves out values that are replaced.
  void before();
  void after() const;

 private:
  struct OldValue {
    const Store* store;
    std::byte* page;
  };

  [[nodiscard]] bool names(const Store& store) const noexcept;
  void run_and_postpone(Hooks& hooks);
  const void* keep_old_value(const Store& store);

  WorldCore& world_;
  Entity entity_;
  const Edge& edge_;
  Vector<OldValue> old_values_;
};

/// Whether destroying the entity concerns any observer.
bool is_observed(const WorldCore& world, Entity entity) noexcept;

/// Call it when destroying them can no longer fail by itself.
void witness_destruction(WorldCore& world, std::span<const Entity> entities);

/// Makes sure that `witness_spawns` can take note of this many.
void prepare_spawns(const WorldCore& world, const Edge& edge, std::size_t count);
/// For the last `count` rows of the edge's table. It also applies the hooks' commands.
void witness_spawns(WorldCore& world, const Edge& edge, std::uint32_t count);
/// The same for entities of any tables. The list may be changed by the hooks' commands.
void witness_spawns(WorldCore& world, std::span<const Entity> entities);

/// For a value that has been replaced in place.
void run_replace_hooks(WorldCore& world, const Store& store, Entity entity, const void* old);

}  // namespace weft::detail
