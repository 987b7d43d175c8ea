// The steps of single changes that commands and bulk changes share.
#pragma once

#include "world/core.hpp"

namespace weft::detail {

/// Tables go in the order they first held an entity, so one made by a call that fails must go.
class NewTableScope {
 public:
  explicit NewTableScope(WorldCore& world) noexcept
      : NewTableScope(world, world.state.tables.size) {}
  NewTableScope(WorldCore& world, std::uint32_t tables_before) noexcept
      : world_(world), before_(tables_before) {}
  NewTableScope(const NewTableScope&) = delete;
  NewTableScope& operator=(const NewTableScope&) = delete;
  ~NewTableScope() {
    if (world_.state.tables.size <= before_) return;
    while (world_.state.tables.size > before_) world_.tables.discard_last();
    world_.forget_tables();
  }

  void keep() noexcept { before_ = none; }

 private:
  WorldCore& world_;
  std::uint32_t before_;
};

void check_capacity(const Store& store, std::size_t extra);

/// Makes the edge's table if there is none.
OpenTable& destination(WorldCore& world, Edge& edge);

/// These check neither gates nor limits.
Entity spawn_by(WorldCore& world, Edge& edge, void* const* values, std::size_t wanted);
/// For an entity with no ties.
void destroy_alive(WorldCore& world, Entity entity, Location location);

/// Undoes the latest spawn. It cannot fail, as that spawn has made every page the world's own.
void unspawn(WorldCore& world, Entity entity, std::uint32_t slot_count_before);

Entity spawn_values(WorldHead& head, const Bundle& bundle, void* const* values);
/// The values must lie outside the world, since they are read after its rows have moved.
bool add_values(WorldHead& head, Entity entity, const Bundle& bundle, void* const* values);

}  // namespace weft::detail
