#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "weft/cluster/space.hpp"
#include "weft/schedule/schedule.hpp"

namespace weft {
namespace detail::cluster {

class Part;

}  // namespace detail::cluster

/// What the borders even out. It changes no result.
enum class Balance : std::uint8_t {
  entities,
  time,  ///< What each rank's ticks took, less its waiting.
};

struct ClusterOptions {
  Balance balance = Balance::entities;
  std::uint32_t balance_every = 16;  ///< Ticks. With 0, the borders stay where they first are.
  /// A rank that waits this long for the others ends the job.
  std::chrono::milliseconds timeout = std::chrono::minutes(5);
};

/// Of one rank, so far.
struct ClusterStats {
  std::uint64_t bytes_sent = 0;
  std::uint64_t exchanges = 0;   ///< The times that all ranks have met.
  std::uint64_t migrations = 0;  ///< Entities that it has handed to others.
  std::uint64_t ghosts = 0;      ///< Copies that it has sent.
};

/// Makes a world one rank's part of a simulation. Every rank of the MPI job makes one, and calls
/// its members that are not const in the same order, on the thread that started MPI. A failure in
/// one of those prints a message and ends the job. The world must stay where it is, and outlive it.
class Cluster {
 public:
  /// It starts MPI unless the program has, and then also ends it as the program does.
  Cluster(World& world, Axis axis, const ClusterOptions& options = {});
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  /// For when every rank has spawned the same entities: keeps each on one of them. Without it, what
  /// a rank spawns between ticks is its own.
  void divide();

  /// One tick.
  template <class Schedule, class... Executor>
  void run(const Schedule& schedule, Executor&... executor) {
    tick([&](World& world) { schedule.run(world, executor...); });
  }

  /// Events of this type then stay on the rank that emits them.
  template <class E>
  void keep_local() {
    keep_local(detail::type_info<E>);
  }

  /// Of all entities by their global ids, the resources and the tick: the same on every rank, and
  /// for any number of them. Resources that differ between ranks are a failure.
  [[nodiscard]] std::uint64_t digest();
  /// The entities of all ranks.
  [[nodiscard]] std::uint64_t size();

  /// Into a folder that all ranks share, which always holds one whole checkpoint or none.
  void save(const std::filesystem::path& folder);
  /// On any number of ranks. The world must know the types.
  void load(const std::filesystem::path& folder);

  /// Prints this, and ends the job. It is for one rank to call alone.
  [[noreturn]] void fail(std::string_view why) const;

  [[nodiscard]] int rank() const noexcept;
  [[nodiscard]] int ranks() const noexcept;
  /// Ascending. Rank `r` has what lies from border `r - 1` to just before border `r`.
  [[nodiscard]] std::span<const double> borders() const noexcept;
  [[nodiscard]] ClusterStats stats() const noexcept;

 private:
  void tick(const std::function<void(World& world)>& run);
  void keep_local(const detail::TypeInfo& event);

  std::unique_ptr<detail::cluster::Part> part_;
};

}  // namespace weft
