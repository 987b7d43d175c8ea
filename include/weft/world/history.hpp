#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "weft/world/world.hpp"

namespace weft {

/// A bounded record of one world's past, for rollback and for undo. A frame is a snapshot taken
/// just before a tick or an edit, with the events that were then waiting as input.
class History {
 public:
  /// The oldest frames are dropped beyond `capacity`, and also, down to one, while the world with
  /// its forks and snapshots uses more than `max_bytes`.
  explicit History(std::size_t capacity, std::size_t max_bytes = ~std::size_t{0});
  History(History&& other) noexcept;
  History& operator=(History&& other) noexcept;
  ~History();

  /// Adds a frame. If the world has gone back, the frames from there on are dropped first.
  void record(World& world);

  /// `record`, and then one tick.
  template <class Schedule, class... Executor>
  void run(World& world, const Schedule& schedule, Executor&... executor) {
    record(world);
    schedule.run(world, executor...);
  }

  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  void clear() noexcept;

  /// The ticks of the oldest and the newest frame. An `Error` if there is none.
  [[nodiscard]] std::uint64_t first_tick() const;
  [[nodiscard]] std::uint64_t last_tick() const;
  [[nodiscard]] bool contains(std::uint64_t tick) const noexcept;

  /// The world just before this tick. Here and below, a tick with no frame is an `Error`.
  [[nodiscard]] Snapshot at(std::uint64_t tick) const;

  /// The events that were emitted for this tick from outside it. Valid until the history changes.
  template <class E>
  [[nodiscard]] std::span<const E> inputs(std::uint64_t tick) const {
    const Events events = find_inputs(tick, detail::type_info<E>);
    return {static_cast<const E*>(events.first), events.count};
  }

  /// Replaces those events. Later frames are stale until `resimulate`.
  template <class E>
  void replace_inputs(std::uint64_t tick, std::span<const E> events) {
    static_assert(detail::check_event<E>());
    store_inputs(tick, detail::type_info<E>, {events.data(), events.size()});
  }
  template <class E>
  void replace_inputs(std::uint64_t tick, std::initializer_list<E> events) {
    replace_inputs(tick, std::span<const E>(events.begin(), events.size()));
  }

  /// Puts the world back to just before this tick, with none of its inputs waiting.
  void rewind(World& world, std::uint64_t tick);

  /// Runs the ticks again, each with its inputs: from the first whose inputs were replaced, or from
  /// where the world has gone back to, up to the present. Gives how many that was.
  template <class Schedule, class... Executor>
  std::size_t resimulate(World& world, const Schedule& schedule, Executor&... executor) {
    std::size_t ticks = 0;
    for (bool more = begin_replay(world); more; more = continue_replay(world), ++ticks) {
      schedule.run(world, executor...);
    }
    return ticks;
  }

  /// One frame back, or forward again. No id that has been issued is issued again. False if there
  /// is nowhere to go.
  bool undo(World& world);
  bool redo(World& world);
  [[nodiscard]] bool can_undo() const noexcept { return position_ != 0; }
  [[nodiscard]] bool can_redo() const noexcept;

 private:
  class Frame;
  struct Events {
    const void* first;
    std::size_t count;
  };
  static constexpr std::size_t no_frame = ~std::size_t{0};

  [[nodiscard]] std::size_t count() const noexcept;
  [[nodiscard]] Frame& frame(std::size_t index) noexcept;
  [[nodiscard]] const Frame& frame(std::size_t index) const noexcept;
  [[nodiscard]] std::size_t search(std::uint64_t tick) const noexcept;
  [[nodiscard]] std::size_t index_of(std::uint64_t tick) const;
  [[nodiscard]] Events find_inputs(std::uint64_t tick, const detail::TypeInfo& type) const;
  void store_inputs(std::uint64_t tick, const detail::TypeInfo& type, Events events);
  void check_world(World& world) const;
  void check_fresh(std::size_t index) const;
  void go_to(World& world, std::size_t index, Ids ids);
  bool begin_replay(World& world);
  bool continue_replay(World& world);
  void return_to_present() noexcept;
  void drop_oldest() noexcept;

  std::vector<Frame> frames_;  ///< Those before `first_` have been dropped.
  std::size_t first_ = 0;
  std::size_t capacity_;
  std::size_t max_bytes_;
  std::size_t position_ = 0;       ///< The frame that the world has gone back to, or their count.
  std::size_t edited_ = no_frame;  ///< The frames after this one are stale.
  bool holds_present_ = false;     ///< The last frame is the world before it went back.
};

}  // namespace weft
