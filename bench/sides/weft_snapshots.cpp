#include <deque>

#include "sides/weft_side.hpp"
#include "sides/weft_world.hpp"

namespace bench::weft_side {
namespace {

/// A world of movers, and the snapshots taken of it, oldest first.
struct Timeline {
  explicit Timeline(std::size_t count) { spawn_movers(world, count); }

  void move() { schedule.run(world); }
  void save() { saved.push_back(world.snapshot()); }

  /// Moves on first, so that the sum is right only if the snapshot kept its own values.
  std::uint64_t checksum_of_newest() {
    move();
    weft::World fork(saved.back());
    return checksum_of(fork);
  }

  weft::World world;
  weft::Schedule<Move> schedule;
  std::deque<weft::Snapshot> saved;
};

class SnapshotTrial final : public Trial {
 public:
  explicit SnapshotTrial(std::size_t count) : timeline_(count) {}

  /// The last snapshot is held through the pass, so every page written is a new one.
  void prepare() override {
    timeline_.move();
    timeline_.saved.clear();
  }

  void step() override { timeline_.save(); }
  std::uint64_t checksum() override { return timeline_.checksum_of_newest(); }

 private:
  Timeline timeline_;
};

class RestoreTrial final : public Trial {
 public:
  explicit RestoreTrial(std::size_t count) : timeline_(count) { timeline_.save(); }

  void prepare() override { timeline_.move(); }
  void step() override { timeline_.world.restore(timeline_.saved.back()); }
  std::uint64_t checksum() override { return checksum_of(timeline_.world); }

 private:
  Timeline timeline_;
};

class HistoryTrial final : public Trial {
 public:
  explicit HistoryTrial(std::size_t count) : timeline_(count) {}

  void step() override {
    timeline_.move();
    timeline_.save();
    if (timeline_.saved.size() > history_length) {
      timeline_.saved.pop_front();
    }
  }

  std::uint64_t checksum() override { return timeline_.checksum_of_newest(); }

 private:
  Timeline timeline_;
};

}  // namespace

TrialPointer snapshot(std::size_t count) { return std::make_unique<SnapshotTrial>(count); }

TrialPointer restore(std::size_t count) { return std::make_unique<RestoreTrial>(count); }

TrialPointer move_with_history(std::size_t count) { return std::make_unique<HistoryTrial>(count); }

}  // namespace bench::weft_side
