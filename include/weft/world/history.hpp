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

  /// Adds a frame. If the world has gone back, by any means, the frames from there on are dropped
  /// first.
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
  /// Those with a frame, ascending.
  [[nodiscard]] std::vector<std::uint64_t> ticks() const;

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
  [[nodiscard]] bool can_undo() const noexcept;
  [[nodiscard]] bool can_redo() const noexcept;

 private:
  class Frame;
  class Ring;
  struct Data;
  struct Events {
    const void* first;
    std::size_t count;
  };

  /// As the last transaction that used it has left it.
  [[nodiscard]] const Ring& ring() const noexcept;
  /// The same, for a change. Unless it only appends, what an abort would need is kept.
  Ring& ring_for(World& world, bool appending);
  [[nodiscard]] Events find_inputs(std::uint64_t tick, const detail::TypeInfo& type) const;
  void store_inputs(std::uint64_t tick, const detail::TypeInfo& type, Events events);
  bool begin_replay(World& world);
  bool continue_replay(World& world);

  std::size_t capacity_;
  std::size_t max_bytes_;
  Data* data_ = nullptr;  ///< Null until it is first changed.
};

}  // namespace weft
