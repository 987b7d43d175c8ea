// A session on one machine that rolls back in every tick.
#include <algorithm>

#include "net/timeline.hpp"
#include "weft/persist/save.hpp"

namespace weft::detail {
namespace {

class SyncTest final : public Rollback {
 public:
  SyncTest(World& world, const InputKind& kind, const RollbackOptions& options)
      : world_(world),
        inputs_(world, kind),
        players_(options.players),
        depth_(std::max(options.max_prediction, 1U)),
        history_(depth_) {
    player = 0;
    started = true;
  }

  bool advance(const void* input, const RunTick& run) override {
    if (input == nullptr) return false;
    std::string encoded = inputs_.encode(input);
    run_one(encoded, run);
    const Snapshot result = world_.snapshot();
    ticks_.push_back({std::move(encoded), result, hash(result)});
    if (ticks_.size() > depth_) ticks_.pop_front();

    history_.rewind(world_, history_.first_tick());
    ++stats_.rollbacks;
    for (const Done& first : ticks_) {
      run_one(first.input, run);
      ++stats_.ticks_resimulated;
      if (desync || hash(world_.snapshot()) == first.hash) continue;
      const std::optional<Difference> found = first_difference(first.result, world_.snapshot());
      desync = {0, world_.tick_count(), found.value_or(Difference{})};
    }
    return true;
  }

  [[nodiscard]] bool settled() const override { return true; }
  [[nodiscard]] std::uint64_t confirmed_tick() const override { return world_.tick_count(); }
  [[nodiscard]] RollbackStats stats() const override { return stats_; }

 private:
  struct Done {
    std::string input;
    Snapshot result;
    std::uint64_t hash;
  };

  void run_one(const std::string& input, const RunTick& run) {
    history_.record(world_);
    for (PeerId one = 0; one < players_; ++one) inputs_.emit(world_, one, input);
    run(world_);
  }

  World& world_;
  net::Inputs inputs_;
  std::uint32_t players_;
  std::uint32_t depth_;
  History history_;
  std::deque<Done> ticks_;
  RollbackStats stats_;
};

}  // namespace

std::unique_ptr<Rollback> make_sync_test(World& world, const InputKind& input,
                                         const RollbackOptions& options) {
  net::check_options(options, 1);
  return std::make_unique<SyncTest>(world, input, options);
}

}  // namespace weft::detail
