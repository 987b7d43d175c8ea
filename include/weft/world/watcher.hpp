#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "weft/base/equality.hpp"
#include "weft/world/head.hpp"

namespace weft {

struct Change {
  enum Kind : std::uint8_t {
    added,
    removed,
    modified,
    /// The watcher fell too far behind, and changes are lost. Read the world afresh.
    overflow,
  };

  Entity entity;  ///< Null for an overflow.
  Kind kind = added;

  bool operator==(const Change&) const noexcept = default;
};

namespace detail {

struct FeedReader;

/// What a watcher is of. A null `type` stands for entities.
struct Watched {
  const TypeInfo* type = nullptr;
  Equality equal = nullptr;
};

template <class T>
constexpr Watched describe_watched() noexcept {
  if constexpr (std::is_same_v<T, Entity>) {
    return {};
  } else {
    return {&type_info<T>, equality_of<T>()};
  }
}

FeedReader* watch(WorldHead& head, Watched watched, std::size_t capacity);

}  // namespace detail

/// The changes to one component type, in order. It may be polled on any one thread at a time, and
/// may outlive its world.
class Watcher {
 public:
  /// How many changes may wait to be polled, unless `watch` is given another number.
  static constexpr std::size_t default_capacity = std::size_t{1} << 22;

  /// Of nothing.
  Watcher() noexcept = default;
  explicit Watcher(detail::FeedReader* reader) noexcept : reader_(reader) {}
  Watcher(Watcher&& other) noexcept : reader_(std::exchange(other.reader_, nullptr)) {}
  Watcher& operator=(Watcher other) noexcept {
    std::swap(reader_, other.reader_);
    return *this;
  }
  ~Watcher();

  /// The oldest change that it has not yet given.
  [[nodiscard]] std::optional<Change> poll();

 private:
  detail::FeedReader* reader_ = nullptr;
};

}  // namespace weft
