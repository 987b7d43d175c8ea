#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "weft/schedule/describe.hpp"
#include "weft/schedule/sealing.hpp"

namespace weft {

class DynamicSchedule;
class Profiler;

/// None of them changes a result.
struct ScheduleOptions {
  bool fuse = true;          ///< Off, each system finishes before the next begins.
  bool wide_vectors = true;  ///< Off, loops use the baseline instruction set alone.
  Profiler* profiler = nullptr;
};

/// The moment just before or after a system's turn.
struct Checkpoint {
  std::string_view system;
  const World& world;
  bool after;  ///< Its commands, and the effects that it is the last to send, have been applied.
  bool ran;    ///< After: it was not skipped.
};

namespace detail {

struct Plan;

/// Shares an immutable plan.
class PlanHandle {
 public:
  /// A cycle is an `Error`.
  explicit PlanHandle(std::span<const Entry> entries);
  PlanHandle(const PlanHandle& other) noexcept;
  PlanHandle& operator=(PlanHandle other) noexcept {
    std::swap(plan_, other.plan_);
    return *this;
  }
  ~PlanHandle();

  const Plan& operator*() const noexcept { return *plan_; }

 private:
  Plan* plan_;
};

/// Owns any function of a `Checkpoint`; `std::function` would cost every user compile time.
class CheckpointCallback {
 public:
  CheckpointCallback() noexcept = default;
  template <class Function>
  explicit CheckpointCallback(Function* function)
      : function_(function),
        call_([](void* held, const Checkpoint& at) { (*static_cast<Function*>(held))(at); }),
        copy_([](void* held) -> void* { return new Function(*static_cast<Function*>(held)); }),
        drop_([](void* held) { delete static_cast<Function*>(held); }) {}
  CheckpointCallback(const CheckpointCallback& other)
      : function_(other ? other.copy_(other.function_) : nullptr),
        call_(other.call_),
        copy_(other.copy_),
        drop_(other.drop_) {}
  CheckpointCallback& operator=(const CheckpointCallback& other) {
    CheckpointCallback(other).swap(*this);
    return *this;
  }
  ~CheckpointCallback() {
    if (*this) drop_(function_);
  }

  void swap(CheckpointCallback& other) noexcept {
    std::swap(function_, other.function_);
    std::swap(call_, other.call_);
    std::swap(copy_, other.copy_);
    std::swap(drop_, other.drop_);
  }
  explicit operator bool() const noexcept { return function_ != nullptr; }
  void operator()(const Checkpoint& at) const { call_(function_, at); }

 private:
  void* function_ = nullptr;
  void (*call_)(void*, const Checkpoint&) = nullptr;
  void* (*copy_)(void*) = nullptr;
  void (*drop_)(void*) = nullptr;
};

enum class Switch : std::uint8_t { disable, enable, reset };

/// What `Schedule` and `DynamicSchedule` have in common. All that a tick changes is in the world,
/// so one schedule may run several worlds, on several threads.
class ScheduleBase {
 public:
  /// One tick.
  void run(World& world) const { tick(world, nullptr, false); }
  void run(World& world, Executor& executor) const { tick(world, &executor, false); }
  template <class Pool>
  void run(World& /*world*/, Pool* /*executor*/) const {
    static_assert(!std::is_pointer_v<Pool*>, "weft: pass the executor by reference");
  }

  /// As `run`, for drawing: the tick count and input stay as they are, `In` reads the last tick's
  /// events, and what `Out` emits is input for the next tick.
  void run_within(World& world) const { tick(world, nullptr, true); }
  void run_within(World& world, Executor& executor) const { tick(world, &executor, true); }
  template <class Pool>
  void run_within(World& world, Pool* executor) const {
    run(world, executor);
  }

  /// The order, the sweeps, and why neighbours did not fuse or overlap.
  [[nodiscard]] std::string explain() const;
  /// The same as a Graphviz graph.
  [[nodiscard]] std::string dot() const;

  /// Calls `function(const Checkpoint&)` before and after each system, which turns fusion off.
  template <class Function>
  void on_checkpoint(Function function) {
    check_idle("on_checkpoint");
    CheckpointCallback(new Function(std::move(function))).swap(checkpoint_);
  }
  void on_checkpoint(std::nullptr_t) {
    check_idle("on_checkpoint");
    CheckpointCallback().swap(checkpoint_);
  }

 protected:
  ScheduleBase(const PlanHandle& plan, const ScheduleOptions& options) noexcept
      : plan_(plan), options_(options) {}

  /// A system that is not in the schedule is an `Error`.
  void apply(World& world, std::span<const Entry> entries, Switch change) const;

  void check_idle(std::string_view call) const;

  PlanHandle plan_;

 private:
  template <class>
  friend class Reader;

  [[nodiscard]] std::string explain_matches(const State& state, Entity entity) const;
  [[nodiscard]] bool fuses() const noexcept { return options_.fuse && !checkpoint_; }
  void tick(World& world, Executor* executor, bool within) const;

  ScheduleOptions options_;
  CheckpointCallback checkpoint_;
};

/// For systems that have no C++ type.
struct ScheduleEditor {
  /// As they were listed. Valid until the schedule changes.
  static std::span<const Entry> entries(const DynamicSchedule& schedule) noexcept;
  /// `call` is for the error if the schedule is running.
  static void replace(DynamicSchedule& schedule, std::span<const Entry> entries,
                      std::string_view call);
  static void apply(const DynamicSchedule& schedule, World& world, std::span<const Entry> entries,
                    Switch change);
};

template <class... Ss, class All>
constexpr bool are_all_in(TypeList<Ss...> /*systems*/, All /*all*/) noexcept {
  const bool found[] = {is_in<Ss, All>..., true};
  for (const bool one : found) {
    if (!one) return false;
  }
  return true;
}

}  // namespace detail

/// For a reference to a `Schedule` or a `DynamicSchedule`.
using AnySchedule = detail::ScheduleBase;

/// Systems and modules, checked and ordered once.
template <class... Items>
class Schedule : public detail::ScheduleBase {
  using All = detail::SystemsIn<Items...>;
  static constexpr bool sealed = detail::Seal<All>::check();

 public:
  Schedule() : Schedule(ScheduleOptions{}) {}
  explicit Schedule(const ScheduleOptions& options) : ScheduleBase(plan(), options) {}

  /// Skips a system, or a module's systems, in this world until it is enabled.
  template <class Item>
  void disable(World& world) const {
    change<Item>(world, detail::Switch::disable);
  }
  template <class Item>
  void enable(World& world) const {
    change<Item>(world, detail::Switch::enable);
  }
  /// Makes its next run like its first: `init` runs, a budget starts over, and `Added` and
  /// `Changed` match all. Its state is left for `init` to set.
  template <class Item>
  void reset(World& world) const {
    change<Item>(world, detail::Switch::reset);
  }

 private:
  static const detail::PlanHandle& plan() {
    static const detail::PlanHandle shared(sealed ? detail::entries_of<Items...>
                                                  : std::span<const detail::Entry>());
    return shared;
  }

  template <class Item>
  void change(World& world, detail::Switch to) const {
    static_assert(detail::are_all_in(detail::SystemsIn<Item>{}, All{}),
                  "weft: disable, enable and reset take a system or module of this schedule");
    apply(world, detail::entries_of<Item>, to);
  }
};

/// A schedule whose systems can change between ticks. What a `Schedule` refuses to compile about
/// the order is an `Error` here, and changes nothing.
class DynamicSchedule : public detail::ScheduleBase {
 public:
  DynamicSchedule() : DynamicSchedule(ScheduleOptions{}) {}
  explicit DynamicSchedule(const ScheduleOptions& options)
      : ScheduleBase(detail::PlanHandle(std::span<const detail::Entry>()), options) {}

  /// Lists systems and modules after those that are there. A repeat counts once.
  template <class... Items>
  void add() {
    append(detail::entries_of<Items...>);
  }

  /// False if none of them was there. Their state stays in the worlds.
  template <class... Items>
  bool remove() {
    return erase(detail::entries_of<Items...>);
  }

  template <class... Items>
  [[nodiscard]] bool contains() const noexcept {
    return holds(detail::entries_of<Items...>);
  }

  /// As for `Schedule`.
  template <class Item>
  void disable(World& world) const {
    apply(world, detail::entries_of<Item>, detail::Switch::disable);
  }
  template <class Item>
  void enable(World& world) const {
    apply(world, detail::entries_of<Item>, detail::Switch::enable);
  }
  template <class Item>
  void reset(World& world) const {
    apply(world, detail::entries_of<Item>, detail::Switch::reset);
  }

 private:
  friend struct detail::ScheduleEditor;

  void append(std::span<const detail::Entry> entries);
  bool erase(std::span<const detail::Entry> entries);
  [[nodiscard]] bool holds(std::span<const detail::Entry> entries) const noexcept;
};

}  // namespace weft
