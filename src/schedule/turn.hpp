// One system in one world: its bound members, and the three parts of its turn.
#pragma once

#include <cstdint>
#include <optional>

#include "schedule/outputs.hpp"
#include "schedule/plan.hpp"
#include "schedule/recorder.hpp"

namespace weft::detail {

/// What all turns of one tick share.
struct TickContext {
  WorldCore& world;
  Executor& executor;
  std::optional<Recorder> recorder;
  std::uint64_t first_clock;
  bool within;
};

/// Each member has a value of the clock for its own writes and one for those of its outputs, so
/// that stamps do not depend on the plan.
inline constexpr std::uint64_t clocks_per_turn = 2 * member_count;
static_assert(sizeof(SystemRecord::last_calls) == member_count * sizeof(std::uint64_t));

class Turn {
 public:
  Turn(WorldCore& world, const PlannedSystem& system, std::uint32_t place);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

  void choose_kernel(bool wide, bool metered) noexcept;
  void make_default_state(WorldCore& world);

  /// Decides whether it runs, and calls `enabled`, `init` and `start`.
  WEFT_INLINE void open(const TickContext& tick, std::span<Turn* const> all) {
    if (simple_) {
      steps_[member_each]->active = ran_ = !store_.system.disabled;
    } else {
      open_in_full(tick, all);
    }
  }

  /// Tells the world's partition that a member is about to run.
  void announce(const TickContext& tick, Member member) const {
    tick.world.partition->before({*system_.info, *system_.signature(member)});
  }

  /// Readies an active pass. Gives the rows, if a budget chooses them.
  WEFT_INLINE const Vector<Span>* ready_pass(const TickContext& tick) {
    steps_[member_each]->pass.clock = clock(tick, member_each);
    return simple_ ? nullptr : ready_pass_in_full(tick);
  }
  /// Ends what `ready_pass` began; it is safe to call it twice.
  void release_pass() noexcept;

  /// Runs an `each` that has no rows.
  void run_once(const TickContext& tick);

  /// Delivers the pass's outputs, and calls `finish`.
  WEFT_INLINE void close(const TickContext& tick) {
    if ((!simple_ || tick.world.partition != nullptr) && ran_) close_in_full(tick);
  }

  /// For when the tick has failed.
  void abandon() noexcept;

  [[nodiscard]] const PlannedSystem& system() const noexcept { return system_; }
  [[nodiscard]] Step* step(Member member) const noexcept { return steps_[member]; }
  [[nodiscard]] bool ran() const noexcept { return ran_; }
  [[nodiscard]] bool simple() const noexcept { return simple_; }
  [[nodiscard]] bool in_pass() const noexcept {
    return steps_[member_each] != nullptr && steps_[member_each]->active;
  }
  [[nodiscard]] std::uint64_t clock(const TickContext& tick, Member member) const noexcept {
    return tick.first_clock + clocks_per_turn * place_ + 2 * std::uint64_t{member} + 1;
  }
  [[nodiscard]] Meter& meter() noexcept { return meter_; }

 private:
  void free_steps() noexcept;
  [[nodiscard]] bool is_due(const TickContext& tick, std::span<Turn* const> all) const noexcept;
  void open_in_full(const TickContext& tick, std::span<Turn* const> all);
  const Vector<Span>* ready_pass_in_full(const TickContext& tick);
  void close_in_full(const TickContext& tick);
  void track_filtered(WorldCore& world, Member member) const;
  Step& enter(const TickContext& tick, Member member);
  void leave(const TickContext& tick, Member member) noexcept;
  Step& enter_alone(const TickContext& tick, Member member);
  bool call(const TickContext& tick, Member member, void* reduction = nullptr);
  void deliver_outputs(const TickContext& tick, Step& step) const;

  const PlannedSystem& system_;
  Pool& pool_;
  Store& store_;
  Step* steps_[member_count] = {};
  Vector<Span> chosen_;
  Meter meter_;
  std::uint32_t place_;
  /// It is a stateless pass over its own rows and no more, and its turn takes no decisions.
  bool simple_ = false;
  bool filters_changes_ = false;
  bool ran_ = false;
  bool pinned_ = false;
  bool guarded_ = false;
};

}  // namespace weft::detail
