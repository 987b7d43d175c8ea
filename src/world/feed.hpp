// The changes to one type, kept until every watcher has read them.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "base/sync.hpp"
#include "weft/world/watcher.hpp"

namespace weft::detail {

struct WorldCore;

struct FeedReader {
  std::shared_ptr<Feed> feed;
  std::uint64_t capacity = 0;
  std::uint64_t cursor = 0;
  std::size_t missed = 0;   ///< Changes that the open transaction had made before it came.
  bool overflowed = false;  ///< It then holds on to nothing.
};

/// Recording never fails: without memory, the readers overflow.
class Feed {
 public:
  /// `store` is null for entities.
  Feed(Store* watched, Equality equality) : store(watched), equal(equality) {}

  /// For one thread at a time.
  void record(std::span<const Entity> entities, Change::Kind kind) noexcept;
  void record(Entity entity, Change::Kind kind) noexcept { record({&entity, 1}, kind); }
  void record_overflow() noexcept;

  void end_transaction(bool committed) noexcept;

  /// For any thread.
  void subscribe(FeedReader& reader);
  void unsubscribe(const FeedReader& reader) noexcept;
  std::optional<Change> poll(FeedReader& reader);
  [[nodiscard]] bool abandoned() const noexcept { return reach_.load() == 0; }

  Store* const store;
  const Equality equal;
  bool staging = false;  ///< What is recorded waits for a commit.

 private:
  template <class Append>
  void extend(std::size_t count, const Append& append) noexcept;
  void overflow_readers() noexcept;
  void trim() noexcept;

  std::vector<Change> staged_;
  bool staged_overflow_ = false;
  bool any_missed_ = false;
  std::atomic<std::uint64_t> reach_{0};  ///< The largest capacity among the readers.

  Mutex mutex_;
  std::deque<Change> log_;
  std::uint64_t first_ = 0;  ///< The number of the log's first change.
  std::vector<FeedReader*> readers_;
};

/// Stops recording the types whose watchers have all gone.
void retire_feeds(WorldCore& world) noexcept;

}  // namespace weft::detail
