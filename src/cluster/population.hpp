// Which entities one rank has: its own, and ghosts of others.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cluster/borders.hpp"
#include "cluster/cargo.hpp"

namespace weft::detail::cluster {

class Population {
 public:
  using Survey = std::function<void(const World& world, std::vector<Sighting>& found)>;

  Population(World& home, Ranks& all, Survey survey, double reach);
  Population(const Population&) = delete;
  Population& operator=(const Population&) = delete;
  ~Population();

  // In naming.cpp. A new entity's id follows from the order of the hashes of all that are new with
  // it, and so not from where it was made. These give whether there were any.
  /// For when each rank has made its own.
  bool name_own(std::string_view maker);
  /// For when all have made the same. One rank then keeps each.
  bool name_shared(std::string_view maker);

  /// Hands over those that are outside the strip. Given a load, it first moves the borders; given
  /// 0, by the number of entities.
  void migrate(std::optional<double> load);
  void refresh_ghosts();
  /// Leaves them all bare.
  void strip_ghosts();
  /// Makes it a bare ghost, or destroys it if nothing can refer to it.
  void release(Entity entity);

  /// Calls `visit` with each other rank that may own a ghost.
  template <class Visit>
  void for_each_owner(Entity ghost, const Visit& visit) const {
    if (is_fresh(ghost)) return visit(arrivals_[ghost.index()].rank);
    for (std::size_t rank = 0; rank < ranks.count(); ++rank) {
      if (rank != ranks.own()) visit(rank);
    }
  }

  /// Sends and clears them, and gives what came.
  std::span<const Bytes> send(Step step, std::vector<Parcel>& parcels);

  World& world;
  Ranks& ranks;
  Identities identities;
  Cargo cargo;
  Borders borders;

 private:
  struct Arrival {
    Entity ghost;
    std::uint64_t round = 0;
    std::size_t rank = 0;
  };
  struct Newcomer {
    std::uint64_t hash;
    Entity entity;
  };

  std::vector<Newcomer> find_newcomers();
  [[nodiscard]] bool is_fresh(Entity ghost) const noexcept;
  [[nodiscard]] std::vector<Entity> stale_ghosts() const;
  /// Its own entities that the last survey did not find.
  [[nodiscard]] std::vector<Entity> find_placeless() const;
  void forget(Entity entity);
  void sweep();

  Survey survey_;
  double reach_;
  HookId hook_;
  bool forgetting_ = false;  ///< What is being destroyed lives on elsewhere.
  std::vector<Sighting> sightings_;
  std::vector<Parcel> parcels_;
  std::vector<Writer> sent_;
  std::vector<Arrival> arrivals_;  ///< By slot.
  std::uint64_t round_ = 1;
  std::size_t kept_by_last_sweep_ = 0;
};

}  // namespace weft::detail::cluster
