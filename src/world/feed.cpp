#include "world/feed.hpp"

#include <algorithm>

#include "world/core.hpp"

namespace weft {
namespace detail {

void Feed::trim() noexcept {
  std::uint64_t needed = first_ + log_.size();
  for (const FeedReader* reader : readers_) {
    if (!reader->overflowed) needed = std::min(needed, reader->cursor);
  }
  for (; first_ < needed; ++first_) log_.pop_front();
}

template <class Append>
void Feed::extend(std::size_t count, const Append& append) noexcept {
  const Lock lock(mutex_);
  bool wanted = false;
  for (FeedReader* reader : readers_) {
    const std::uint64_t unread = first_ + log_.size() + count - reader->cursor;
    reader->overflowed = reader->overflowed || unread > reader->capacity;
    wanted = wanted || !reader->overflowed;
  }
  if (wanted && !succeeds(append)) {
    for (FeedReader* reader : readers_) reader->overflowed = true;
  }
  trim();
}

void Feed::record(std::span<const Entity> entities, Change::Kind kind) noexcept {
  const auto append_to = [&](auto& changes) {
    for (const Entity entity : entities) changes.push_back({entity, kind});
  };
  if (!staging) {
    extend(entities.size(), [&] { append_to(log_); });
  } else if (staged_overflow_ || staged_.size() + entities.size() > reach_.load() ||
             !succeeds([&] { append_to(staged_); })) {
    record_overflow();
  }
}

void Feed::overflow_readers() noexcept {
  const Lock lock(mutex_);
  for (FeedReader* reader : readers_) reader->overflowed = true;
  trim();
}

void Feed::record_overflow() noexcept {
  staged_overflow_ = staging;
  if (!staging) overflow_readers();
}

void Feed::end_transaction(bool committed) noexcept {
  if (std::exchange(any_missed_, false)) {
    const Lock lock(mutex_);
    for (FeedReader* reader : readers_) {
      const std::size_t missed = std::exchange(reader->missed, 0);
      if (committed) reader->cursor += missed;
    }
  }
  if (std::exchange(staged_overflow_, false) && committed) {
    overflow_readers();
  } else if (committed && !staged_.empty()) {
    extend(staged_.size(), [&] { log_.insert(log_.end(), staged_.begin(), staged_.end()); });
  }
  staged_.clear();
}

void Feed::subscribe(FeedReader& reader) {
  const Lock lock(mutex_);
  readers_.push_back(&reader);
  reader.cursor = first_ + log_.size();
  reader.missed = staged_.size();
  any_missed_ = !staged_.empty();
  reach_ = std::max(reach_.load(), reader.capacity);
}

void Feed::unsubscribe(const FeedReader& reader) noexcept {
  const Lock lock(mutex_);
  std::erase(readers_, &reader);
  std::uint64_t reach = 0;
  for (const FeedReader* other : readers_) reach = std::max(reach, other->capacity);
  reach_ = reach;
  trim();
}

std::optional<Change> Feed::poll(FeedReader& reader) {
  const Lock lock(mutex_);
  const std::uint64_t end = first_ + log_.size();
  if (std::exchange(reader.overflowed, false)) {
    reader.cursor = end;
    return Change{{}, Change::overflow};
  }
  if (reader.cursor >= end) return std::nullopt;
  const Change change = log_[static_cast<std::size_t>(reader.cursor++ - first_)];
  trim();
  return change;
}

void retire_feeds(WorldCore& world) noexcept {
  const auto retire = [&](const std::shared_ptr<Feed>& feed) {
    if (!feed->abandoned()) return false;
    if (feed->store == nullptr) {
      world.entity_feed = nullptr;
    } else {
      feed->store->feed = nullptr;
      feed->store->observed &= static_cast<std::uint8_t>(~observer_feed);
    }
    return true;
  };
  if (std::erase_if(world.feeds, retire) != 0) world.observers_changed();
}

FeedReader* watch(WorldHead& head, Watched watched, std::size_t capacity) {
  WorldCore& world = admit_outside_passes(head, "watch");
  if (capacity == 0) fail(ErrorKind::misuse, "a Watcher's capacity must be at least 1");
  Store* store = watched.type == nullptr ? nullptr : &world.store_for(*watched.type);
  auto reader = std::make_unique<FeedReader>();
  reader->capacity = capacity;
  auto known = std::ranges::find(world.feeds, store, &Feed::store);
  if (known == world.feeds.end()) {
    known = world.feeds.insert(known, std::make_shared<Feed>(store, watched.equal));
    (*known)->staging = world.sponsor != nullptr;
    (store == nullptr ? world.entity_feed : store->feed) = known->get();
    if (store != nullptr) store->observed |= observer_feed;
    world.observers_changed();
  }
  reader->feed = *known;
  reader->feed->subscribe(*reader);
  return reader.release();
}

}  // namespace detail

Watcher::~Watcher() {
  const std::unique_ptr<detail::FeedReader> reader(reader_);
  if (reader) reader->feed->unsubscribe(*reader);
}

std::optional<Change> Watcher::poll() {
  return reader_ == nullptr ? std::nullopt : reader_->feed->poll(*reader_);
}

}  // namespace weft
