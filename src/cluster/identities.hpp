// Between a world's handles and global ids.
//
// A reference is its target's id wherever the target is, and whether or not it lives. So a rank
// keeps a bare ghost for a target that is elsewhere, and a note of one that has died here.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "weft/cluster/space.hpp"
#include "wire/codec.hpp"

namespace weft::detail::cluster {

/// A resource.
struct IdCounter {
  std::uint64_t next = 2;  ///< 0 is null, and 1 any entity that never had an id.
};
WEFT_REFLECT(IdCounter, next);

/// A resource, in checkpoints alone.
struct Deaths {
  std::vector<std::uint64_t> handles;
  std::vector<std::uint64_t> ids;
};
WEFT_REFLECT(Deaths, handles, ids);

class Identities final : public wire::Names {
 public:
  explicit Identities(World& world) : world_(world) {}

  std::uint64_t name_of(Entity entity) override;
  /// It makes a ghost for one that is not here.
  Entity entity_named(std::uint64_t id) override;

  /// Null unless it is here, as a ghost or not.
  [[nodiscard]] Entity find(std::uint64_t id) const { return world_.entity_with(GlobalId{id}); }
  [[nodiscard]] bool owns(Entity entity) const {
    return world_.has<GlobalId>(entity) && !world_.has<Ghost>(entity);
  }

  void note_death(Entity entity, std::uint64_t id);
  void keep_deaths_of(const std::unordered_set<Entity>& referred_to);
  [[nodiscard]] std::size_t deaths() const noexcept { return ids_.size(); }
  [[nodiscard]] Deaths list_deaths() const;
  /// From the world's resource, which it removes.
  void take_deaths();

 private:
  World& world_;
  std::unordered_map<Entity, std::uint64_t> ids_;
  std::unordered_map<std::uint64_t, Entity> handles_;
};

}  // namespace weft::detail::cluster

template <>
struct weft::Traits<weft::detail::cluster::IdCounter> {
  static constexpr std::string_view name = "weft::ClusterIds";
};
template <>
struct weft::Traits<weft::detail::cluster::Deaths> {
  static constexpr std::string_view name = "weft::ClusterDeaths";
};
