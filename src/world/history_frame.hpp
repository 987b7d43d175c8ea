#pragma once

#include <vector>

#include "weft/world/history.hpp"
#include "world/core.hpp"

namespace weft {

class History::Frame {
 public:
  explicit Frame(Snapshot snapshot) noexcept : snapshot_(std::move(snapshot)) {}
  Frame(const Frame& other);
  Frame(Frame&& other) noexcept = default;
  Frame& operator=(Frame other) noexcept {
    std::swap(snapshot_, other.snapshot_);
    replacements_.swap(other.replacements_);
    return *this;
  }
  ~Frame();

  [[nodiscard]] const Snapshot& snapshot() const noexcept { return snapshot_; }
  [[nodiscard]] std::uint64_t tick() const noexcept { return snapshot_.tick_count(); }
  [[nodiscard]] detail::Family& family() const noexcept {
    return *detail::state_of(snapshot_).family;
  }

  [[nodiscard]] Events inputs(const detail::TypeRecord& type) const noexcept;
  void replace_inputs(const detail::TypeRecord& type, Events events);

  /// Makes its inputs the world's, in place of any others from outside the last tick.
  void give_inputs(detail::WorldCore& world) const;
  static void drop_inputs(detail::WorldCore& world);

 private:
  struct Replacement {
    const detail::TypeRecord* type;
    detail::List events;
  };

  static void append_copies(detail::List& list, const detail::TypeRecord& type, Events events);

  Snapshot snapshot_;
  std::vector<Replacement> replacements_;
};

}  // namespace weft
