#include "world/history_ring.hpp"

#include <algorithm>

namespace weft {

using detail::fail;

std::size_t History::Ring::search(std::uint64_t tick) const noexcept {
  const std::span<const Frame> frames = recorded();
  const auto next = std::ranges::upper_bound(frames, tick, {}, &Frame::tick);
  if (next == frames.begin() || next[-1].tick() != tick) return no_frame;
  return static_cast<std::size_t>(next - frames.begin()) - 1;
}

std::size_t History::Ring::index_of(std::uint64_t tick) const {
  check_not_empty();
  const std::size_t index = search(tick);
  if (index == no_frame) {
    fail(ErrorKind::absent, "the History has no frame for tick ", tick, "; it goes from tick ",
         recorded().front().tick(), " to ", recorded().back().tick());
  }
  return index;
}

void History::Ring::check_not_empty() const {
  if (recorded().empty()) fail(ErrorKind::absent, "the History is empty; record a frame first");
}

void History::Ring::check_world(World& world) const {
  if (count() != 0 && &frames_.back().family() != detail::head_of(world).state.family) {
    fail(ErrorKind::misuse, "this History is of another world; clear it, or use one for each");
  }
}

void History::Ring::check_fresh(std::size_t index) const {
  if (edited_ == no_frame || index <= edited_) return;
  fail(ErrorKind::misuse, "the inputs of tick ", recorded()[edited_].tick(),
       " were replaced, so what follows is stale; call resimulate first");
}

void History::Ring::record(World& world) {
  std::size_t kept = position_;
  if (kept != 0 && world.tick_count() < frame(kept - 1).tick()) {
    while (kept != 0 && frame(kept - 1).tick() >= world.tick_count()) --kept;
  }
  check_fresh(kept);
  frames_.emplace_back(world.snapshot());
  frames_.erase(frames_.begin() + static_cast<std::ptrdiff_t>(first_ + kept), frames_.end() - 1);
  position_ = count();
  edited_ = no_frame;
  holds_present_ = false;
}

void History::Ring::drop_oldest() noexcept {
  frames_[first_++] = Frame(Snapshot());
  --position_;
  if (first_ < count()) return;
  frames_.erase(frames_.begin(), frames_.begin() + static_cast<std::ptrdiff_t>(first_));
  first_ = 0;
}

void History::Ring::drop_newest(std::size_t most) noexcept {
  for (; most != 0 && count() != 0; --most, --position_) frames_.pop_back();
  if (edited_ >= count()) edited_ = no_frame;
}

void History::Ring::replace_inputs(std::size_t index, const detail::TypeInfo& type, Events events) {
  frame(index).replace_inputs(frame(index).family().enrol(type), events);
  edited_ = std::min(edited_, index);
}

void History::Ring::go_to(World& world, std::size_t index, Ids ids) {
  check_fresh(index);
  if (!holds_present_) frames_.emplace_back(world.snapshot());
  // A hook may throw once the world has been restored.
  const detail::WorldCore& core = detail::core_of(detail::head_of(world));
  const detail::Finally follow([&, before = core.restores] {
    if (core.restores != before) {
      holds_present_ = true;
      position_ = index;
      if (position_ == recorded().size()) return_to_present();
    } else if (!holds_present_) {
      frames_.pop_back();
    }
  });
  world.restore(frame(index).snapshot(), ids);
}

void History::Ring::return_to_present() noexcept {
  frames_.pop_back();
  holds_present_ = false;
  edited_ = no_frame;
}

bool History::Ring::begin_replay(World& world) {
  const std::size_t start = std::min(edited_, position_);
  if (start >= recorded().size()) return false;
  for (std::size_t index = start; index < recorded().size(); ++index) {
    const std::uint64_t tick = frame(index).tick();
    const std::uint64_t next = index + 1 < count() ? frame(index + 1).tick() : world.tick_count();
    if (next == tick + 1) continue;
    fail(ErrorKind::misuse, "cannot resimulate: the frame at tick ", tick, " is followed by tick ",
         next, "; every tick needs exactly one frame, recorded just before it");
  }
  go_to(world, start, Ids::exact);
  edited_ = start;
  frame(start).give_inputs(detail::core_of(detail::head_of(world)));
  frame(start) = Frame(world.snapshot());
  return true;
}

// If a tick throws, `edited_` is where the next call starts again.
bool History::Ring::continue_replay(World& world) {
  Frame& next = frame(position_ + 1);
  next.give_inputs(detail::core_of(detail::head_of(world)));
  const bool more = position_ + 1 < recorded().size();
  if (more) next = Frame(world.snapshot());
  edited_ = ++position_;
  if (!more) return_to_present();
  return more;
}

}  // namespace weft
