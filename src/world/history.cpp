#include "weft/world/history.hpp"

#include <algorithm>

#include "world/history_frame.hpp"

namespace weft {

using detail::fail;

History::History(std::size_t capacity, std::size_t max_bytes)
    : capacity_(capacity), max_bytes_(max_bytes) {
  if (capacity == 0) fail(ErrorKind::misuse, "a History's capacity must be at least 1");
}

History::History(History&& other) noexcept : capacity_(0), max_bytes_(0) {
  *this = std::move(other);
}

History& History::operator=(History&& other) noexcept {
  if (this == &other) return *this;
  frames_.swap(other.frames_);
  first_ = other.first_;
  capacity_ = other.capacity_;
  max_bytes_ = other.max_bytes_;
  position_ = other.position_;
  edited_ = other.edited_;
  holds_present_ = other.holds_present_;
  other.clear();
  return *this;
}

History::~History() = default;

void History::clear() noexcept {
  frames_.clear();
  first_ = position_ = 0;
  edited_ = no_frame;
  holds_present_ = false;
}

std::size_t History::count() const noexcept { return frames_.size() - first_; }
std::size_t History::size() const noexcept { return count() - (holds_present_ ? 1 : 0); }
bool History::can_redo() const noexcept { return position_ + 1 < count(); }

History::Frame& History::frame(std::size_t index) noexcept { return frames_[first_ + index]; }
const History::Frame& History::frame(std::size_t index) const noexcept {
  return frames_[first_ + index];
}

void History::drop_oldest() noexcept {
  frames_[first_++] = Frame({});
  --position_;
  if (first_ < count()) return;
  frames_.erase(frames_.begin(), frames_.begin() + static_cast<std::ptrdiff_t>(first_));
  first_ = 0;
}

void History::check_world(World& world) const {
  if (count() != 0 && &frame(0).family() != detail::head_of(world).state.family) {
    fail(ErrorKind::misuse, "this History is of another world; clear it, or use one for each");
  }
}

void History::check_fresh(std::size_t index) const {
  if (edited_ == no_frame || index <= edited_) return;
  fail(ErrorKind::misuse, "the inputs of tick ", frame(edited_).tick(),
       " were replaced, so what follows is stale; call resimulate first");
}

void History::record(World& world) {
  check_world(world);
  check_fresh(position_);
  if (position_ != 0 && world.tick_count() < frame(position_ - 1).tick()) {
    fail(ErrorKind::misuse, "the world is at tick ", world.tick_count(),
         ", before the History's last frame at tick ", frame(position_ - 1).tick(),
         "; go back through rewind, or clear the History after restore");
  }
  frames_.emplace_back(world.snapshot());
  frames_.erase(frames_.begin() + static_cast<std::ptrdiff_t>(first_ + position_),
                frames_.end() - 1);
  position_ = count();
  edited_ = no_frame;
  holds_present_ = false;
  const detail::Pool& pool = frame(0).family().pool;
  while (count() > capacity_ || (count() > 1 && pool.bytes_used() > max_bytes_)) drop_oldest();
}

std::uint64_t History::first_tick() const {
  if (empty()) fail(ErrorKind::absent, "the History is empty; record a frame first");
  return frame(0).tick();
}

std::uint64_t History::last_tick() const {
  return size() > 1 ? frame(size() - 1).tick() : first_tick();
}

/// Of several frames with one tick, the last is the one that the tick ran from.
std::size_t History::search(std::uint64_t tick) const noexcept {
  const std::span<const Frame> recorded(frames_.data() + first_, size());
  const auto next = std::ranges::upper_bound(recorded, tick, {}, &Frame::tick);
  if (next == recorded.begin() || next[-1].tick() != tick) return no_frame;
  return static_cast<std::size_t>(next - recorded.begin()) - 1;
}

bool History::contains(std::uint64_t tick) const noexcept { return search(tick) != no_frame; }

std::size_t History::index_of(std::uint64_t tick) const {
  const std::size_t index = search(tick);
  if (index == no_frame) {
    const std::uint64_t first = first_tick();
    fail(ErrorKind::absent, "the History has no frame for tick ", tick, "; it goes from tick ",
         first, " to ", last_tick(), ", and its capacity is ", capacity_);
  }
  return index;
}

Snapshot History::at(std::uint64_t tick) const { return frame(index_of(tick)).snapshot(); }

History::Events History::find_inputs(std::uint64_t tick, const detail::TypeInfo& type) const {
  const Frame& found = frame(index_of(tick));
  const detail::TypeRecord* record = found.family().find_type(type);
  return record == nullptr ? Events{nullptr, 0} : found.inputs(*record);
}

void History::store_inputs(std::uint64_t tick, const detail::TypeInfo& type, Events events) {
  if (!type.copyable)
    fail(ErrorKind::misuse, "a History cannot keep a ", type, ", which cannot be copied");
  const std::size_t index = index_of(tick);
  frame(index).replace_inputs(frame(index).family().enrol(type), events);
  edited_ = std::min(edited_, index);
}

void History::go_to(World& world, std::size_t index, Ids ids) {
  check_world(world);
  check_fresh(index);
  if (position_ == count()) {
    frames_.emplace_back(world.snapshot());
    detail::Finally undo([&] { frames_.pop_back(); });
    world.restore(frame(index).snapshot(), ids);
    undo.dismiss();
    holds_present_ = true;
  } else {
    world.restore(frame(index).snapshot(), ids);
  }
  position_ = index;
}

void History::rewind(World& world, std::uint64_t tick) {
  go_to(world, index_of(tick), Ids::exact);
  Frame::drop_inputs(detail::core_of(detail::head_of(world)));
}

bool History::undo(World& world) {
  if (!can_undo()) return false;
  go_to(world, position_ - 1, Ids::fresh);
  return true;
}

bool History::redo(World& world) {
  if (!can_redo()) return false;
  go_to(world, position_ + 1, Ids::fresh);
  if (!can_redo()) return_to_present();
  return true;
}

void History::return_to_present() noexcept {
  frames_.pop_back();
  holds_present_ = false;
  edited_ = no_frame;
}

bool History::begin_replay(World& world) {
  const std::size_t start = std::min(edited_, position_);
  if (start >= size()) return false;
  for (std::size_t index = start; index < size(); ++index) {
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
bool History::continue_replay(World& world) {
  Frame& next = frame(position_ + 1);
  next.give_inputs(detail::core_of(detail::head_of(world)));
  const bool more = position_ + 1 < size();
  if (more) next = Frame(world.snapshot());
  edited_ = ++position_;
  if (!more) return_to_present();
  return more;
}

}  // namespace weft
