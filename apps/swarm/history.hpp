#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <weft/weft.hpp>

#include "simulation.hpp"

namespace swarm {

/// A bounded ring of snapshots, one every few ticks. Ticks are deterministic, so the moments in
/// between are reached by restoring the snapshot before them and running forward.
class History {
 public:
  /// Charges each snapshot for a whole world, which it costs when every page has changed since.
  History(Simulation& simulation, std::uint64_t budget_bytes);

  /// Runs one tick, taking a snapshot first if one is due.
  void advance();

  /// Goes back by `ticks`, or as far as the ring reaches.
  void rewind(std::uint64_t ticks);

  /// How far back `rewind` can go now.
  [[nodiscard]] std::uint64_t ticks_held() const;

  /// How many snapshots the ring keeps of a world of the present size.
  [[nodiscard]] std::size_t capacity() const;

  static constexpr std::uint64_t ticks_between_snapshots = 15;

 private:
  struct Moment {
    std::uint64_t tick;
    weft::Snapshot snapshot;
  };

  Simulation* simulation_;
  std::uint64_t budget_bytes_;
  std::deque<Moment> moments_;
};

}  // namespace swarm
