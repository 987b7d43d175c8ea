// A history's frames, and the world's place among them.
#pragma once

#include <vector>

#include "world/history_frame.hpp"

namespace weft {

class History::Ring {
 public:
  static constexpr std::size_t no_frame = ~std::size_t{0};

  /// Less the one that keeps the present while the world has gone back.
  [[nodiscard]] std::span<const Frame> recorded() const noexcept {
    return {frames_.data() + first_, count() - (holds_present_ ? 1 : 0)};
  }
  [[nodiscard]] std::size_t position() const noexcept { return position_; }
  [[nodiscard]] bool has_gone_back() const noexcept { return holds_present_; }

  /// Of several frames with one tick, the last, which the tick ran from. Or else `no_frame`.
  [[nodiscard]] std::size_t search(std::uint64_t tick) const noexcept;
  /// The same, but it fails if there is none.
  [[nodiscard]] std::size_t index_of(std::uint64_t tick) const;
  void check_not_empty() const;
  void check_world(World& world) const;

  void record(World& world);
  void drop_oldest() noexcept;
  /// For a world that has not gone back.
  void drop_newest(std::size_t most) noexcept;

  void replace_inputs(std::size_t index, const detail::TypeInfo& type, Events events);
  void go_to(World& world, std::size_t index, Ids ids);
  bool begin_replay(World& world);
  bool continue_replay(World& world);

 private:
  [[nodiscard]] std::size_t count() const noexcept { return frames_.size() - first_; }
  [[nodiscard]] Frame& frame(std::size_t index) noexcept { return frames_[first_ + index]; }
  void check_fresh(std::size_t index) const;
  void return_to_present() noexcept;

  std::vector<Frame> frames_;  ///< Those before `first_` have been dropped.
  std::size_t first_ = 0;
  std::size_t position_ = 0;       ///< The frame that the world has gone back to, or their count.
  std::size_t edited_ = no_frame;  ///< The frames after this one are stale.
  bool holds_present_ = false;     ///< The last frame is the world before it went back.
};

}  // namespace weft
