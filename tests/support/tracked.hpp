#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <weft/weft.hpp>

namespace weft::test {

/// What a `Tracked` copy throws when a `Census` tells it to.
struct CopyFailure : std::runtime_error {
  CopyFailure() : std::runtime_error("a copy was told to fail") {}
};

/// Counts the `Tracked` values made and destroyed in its lifetime, on any thread, and fails the
/// test unless they balance at its end. Declare it before the world.
class Census {
 public:
  Census() = default;
  Census(const Census&) = delete;
  Census& operator=(const Census&) = delete;
  ~Census() {
    stop_failing();
    EXPECT_EQ(constructions(), destructions());
  }

  [[nodiscard]] std::int64_t constructions() const { return constructed - constructed_before_; }
  [[nodiscard]] std::int64_t destructions() const { return destroyed - destroyed_before_; }
  [[nodiscard]] std::int64_t copies() const { return copied - copied_before_; }
  [[nodiscard]] std::int64_t live() const { return constructions() - destructions(); }

  /// Lets `count` more copies through; every later one throws `CopyFailure`.
  static void fail_after(std::int64_t count) { copy_limit = copied + count; }
  static void stop_failing() { copy_limit = INT64_MAX; }

 private:
  template <Storage>
  friend class TrackedIn;

  static inline std::atomic<std::int64_t> constructed = 0;
  static inline std::atomic<std::int64_t> destroyed = 0;
  static inline std::atomic<std::int64_t> copied = 0;
  static inline std::atomic<std::int64_t> copy_limit = INT64_MAX;

  std::int64_t constructed_before_ = constructed;
  std::int64_t destroyed_before_ = destroyed;
  std::int64_t copied_before_ = copied;
};

/// A component that reports to the `Census`. It fails the test if it is destroyed twice, used once
/// destroyed, or moved as raw bytes.
template <Storage Kind>
class TrackedIn {
 public:
  static constexpr int moved_from = -1;

  explicit TrackedIn(int value = 0) : value_(value) { ++Census::constructed; }
  TrackedIn(const TrackedIn& other) : TrackedIn(other.copy_value()) {}
  TrackedIn(TrackedIn&& other) noexcept : TrackedIn(other.take_value()) {}
  TrackedIn& operator=(const TrackedIn& other) {
    if (this != &other) {
      set(other.copy_value());
    }
    return *this;
  }
  TrackedIn& operator=(TrackedIn&& other) noexcept {
    set(other.take_value());
    return *this;
  }
  ~TrackedIn() {
    expect_intact();
    self_ = nullptr;
    ++Census::destroyed;
  }

  [[nodiscard]] int value() const {
    expect_intact();
    return value_;
  }
  void set(int value) {
    expect_intact();
    value_ = value;
  }

 private:
  void expect_intact() const {
    if (self_ != this) {
      ADD_FAILURE() << "a Tracked value is dead, or was moved as raw bytes";
    }
  }
  [[nodiscard]] int copy_value() const {
    if (Census::copied >= Census::copy_limit) {
      throw CopyFailure();
    }
    ++Census::copied;
    return value();
  }
  int take_value() {
    expect_intact();
    return std::exchange(value_, moved_from);
  }

  // Volatile, so that the optimiser keeps the destructor's store.
  const TrackedIn* volatile self_ = this;
  int value_;
};

using Tracked = TrackedIn<Storage::table>;
using SparseTracked = TrackedIn<Storage::sparse>;
using UnversionedTracked = TrackedIn<Storage::unversioned>;

}  // namespace weft::test

template <weft::Storage Kind>
struct weft::Traits<weft::test::TrackedIn<Kind>> {
  static constexpr auto storage = Kind;
};
