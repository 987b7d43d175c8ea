// A history's bounds, and its part in transactions: an abort takes back what was done to it too.
#include "weft/world/history.hpp"

#include <optional>

#include "world/history_ring.hpp"

namespace weft {

using detail::Outcome;

struct History::Data {
  /// Deals with the transaction that last used it, if that has ended.
  Ring& settled() noexcept {
    if (!outcome || *outcome == Outcome::open) return ring;
    if (*outcome == Outcome::aborted) {
      if (before) ring = std::move(*before);
      ring.drop_newest(appended);
    }
    outcome.reset();
    before.reset();
    appended = 0;
    return ring;
  }

  Ring ring;
  std::shared_ptr<const Outcome> outcome;
  std::optional<Ring> before;  ///< As it was when the transaction first did more than append.
  std::size_t appended = 0;    ///< By the transaction, until then.
};

History::History(std::size_t capacity, std::size_t max_bytes)
    : capacity_(capacity), max_bytes_(max_bytes) {
  if (capacity == 0) detail::fail(ErrorKind::misuse, "a History's capacity must be at least 1");
}

History::History(History&& other) noexcept
    : capacity_(other.capacity_),
      max_bytes_(other.max_bytes_),
      data_(std::exchange(other.data_, nullptr)) {}

History& History::operator=(History&& other) noexcept {
  capacity_ = other.capacity_;
  max_bytes_ = other.max_bytes_;
  delete std::exchange(data_, std::exchange(other.data_, nullptr));
  return *this;
}

History::~History() { clear(); }

void History::clear() noexcept { delete std::exchange(data_, nullptr); }

const History::Ring& History::ring() const noexcept {
  static const Ring empty;
  return data_ == nullptr ? empty : data_->settled();
}

History::Ring& History::ring_for(World& world, bool appending) {
  if (data_ == nullptr) data_ = new Data;
  Ring& frames = data_->settled();
  frames.check_world(world);
  detail::WorldCore& core =
      detail::admit_between_ticks(detail::head_of(world), "changing a History");
  if (core.sponsor == nullptr) return frames;
  if (!core.outcome) core.outcome = std::make_shared<Outcome>(Outcome::open);
  data_->outcome = core.outcome;
  if (!data_->before && (!appending || frames.has_gone_back())) data_->before = frames;
  return frames;
}

void History::record(World& world) {
  Ring& frames = ring_for(world, empty() || world.tick_count() >= last_tick());
  frames.record(world);
  if (data_->outcome && !data_->before) ++data_->appended;
  const detail::Pool& pool = frames.recorded().back().family().pool;
  while (size() > capacity_ || (size() > 1 && pool.bytes_used() > max_bytes_)) frames.drop_oldest();
}

std::size_t History::size() const noexcept { return ring().recorded().size(); }
bool History::can_undo() const noexcept { return ring().position() != 0; }
bool History::can_redo() const noexcept { return ring().has_gone_back(); }
bool History::contains(std::uint64_t tick) const noexcept {
  return ring().search(tick) != Ring::no_frame;
}

std::vector<std::uint64_t> History::ticks() const {
  std::vector<std::uint64_t> all;
  for (const Frame& frame : ring().recorded()) {
    if (all.empty() || all.back() != frame.tick()) all.push_back(frame.tick());
  }
  return all;
}

std::uint64_t History::first_tick() const {
  ring().check_not_empty();
  return ring().recorded().front().tick();
}

std::uint64_t History::last_tick() const {
  ring().check_not_empty();
  return ring().recorded().back().tick();
}

Snapshot History::at(std::uint64_t tick) const {
  return ring().recorded()[ring().index_of(tick)].snapshot();
}

History::Events History::find_inputs(std::uint64_t tick, const detail::TypeInfo& type) const {
  const Frame& found = ring().recorded()[ring().index_of(tick)];
  const detail::TypeRecord* record = found.family().find_type(type);
  return record == nullptr ? Events{nullptr, 0} : found.inputs(*record);
}

void History::store_inputs(std::uint64_t tick, const detail::TypeInfo& type, Events events) {
  if (!type.copyable) {
    detail::fail(ErrorKind::misuse, "a History cannot keep a ", type, ", which cannot be copied");
  }
  const std::size_t index = ring().index_of(tick);
  data_->ring.replace_inputs(index, type, events);
}

void History::rewind(World& world, std::uint64_t tick) {
  const std::size_t index = ring().index_of(tick);
  ring_for(world, false).go_to(world, index, Ids::exact);
  Frame::drop_inputs(detail::core_of(detail::head_of(world)));
}

bool History::undo(World& world) {
  if (!can_undo()) return false;
  ring_for(world, false).go_to(world, ring().position() - 1, Ids::fresh);
  return true;
}

bool History::redo(World& world) {
  if (!can_redo()) return false;
  ring_for(world, false).go_to(world, ring().position() + 1, Ids::fresh);
  return true;
}

bool History::begin_replay(World& world) { return ring_for(world, false).begin_replay(world); }
bool History::continue_replay(World& world) { return data_->ring.continue_replay(world); }

}  // namespace weft
