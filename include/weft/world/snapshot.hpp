#pragma once

#include <utility>

#include "weft/world/reader.hpp"

namespace weft {

class Snapshot;

namespace detail {

inline constexpr State empty_state{};

void retain_snapshot(const State& state) noexcept;
void release_snapshot(const State& state) noexcept;

inline const State& state_of(const Snapshot& snapshot) noexcept;
/// A snapshot of a state that has no marks.
Snapshot freeze(const State& state, bool for_reader);

}  // namespace detail

/// A world as it once was: immutable, cheap to copy, safe on any thread, and free to outlive it.
class Snapshot : public detail::Reader<Snapshot> {
 public:
  /// Of no world: it reads as empty, and cannot be restored.
  Snapshot() noexcept = default;
  Snapshot(const Snapshot& other) noexcept : Reader(), state_(other.state_) {
    if (*this) detail::retain_snapshot(*state_);
  }
  Snapshot(Snapshot&& other) noexcept : state_(std::exchange(other.state_, &detail::empty_state)) {}
  Snapshot& operator=(Snapshot other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~Snapshot() {
    if (*this) detail::release_snapshot(*state_);
  }

  /// False if it was default-constructed or moved from.
  explicit operator bool() const noexcept { return state_->family != nullptr; }

 private:
  friend const detail::State& detail::state_of(const Snapshot& snapshot) noexcept;
  friend Snapshot detail::freeze(const detail::State& state, bool for_reader);
  friend class detail::Reader<Snapshot>;
  template <class...>
  friend class Query;

  explicit Snapshot(const detail::State* state) noexcept : state_(state) {}

  [[nodiscard]] detail::Source source() const noexcept {
    return {state_, nullptr, detail::Source::Mode::shared};
  }
  template <class T>
  [[nodiscard]] const detail::Store* store() const noexcept {
    return detail::find_store(*state_, detail::type_info<T>);
  }

  const detail::State* state_ = &detail::empty_state;
};

inline const detail::State& detail::state_of(const Snapshot& snapshot) noexcept {
  return *snapshot.state_;
}

}  // namespace weft
