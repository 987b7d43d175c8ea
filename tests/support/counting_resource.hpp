#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory_resource>
#include <mutex>
#include <new>

namespace weft::test {

/// A thread-safe memory resource that counts, and runs out on request. It fails the test on a leak
/// and on a block returned with the wrong size or alignment. Declare it before the world.
class CountingResource final : public std::pmr::memory_resource {
 public:
  CountingResource() = default;
  CountingResource(const CountingResource&) = delete;
  CountingResource& operator=(const CountingResource&) = delete;
  ~CountingResource() override { EXPECT_EQ(live_bytes_, 0U) << blocks_.size() << " blocks leaked"; }

  /// How many allocations have succeeded so far.
  [[nodiscard]] std::size_t allocations() const {
    const std::scoped_lock lock(mutex_);
    return allocations_;
  }
  [[nodiscard]] std::size_t live_bytes() const {
    const std::scoped_lock lock(mutex_);
    return live_bytes_;
  }

  /// Lets `count` more allocations through; every later one throws `std::bad_alloc`.
  void fail_after(std::size_t count) {
    const std::scoped_lock lock(mutex_);
    limit_ = allocations_ + count;
  }
  void stop_failing() {
    const std::scoped_lock lock(mutex_);
    limit_ = SIZE_MAX;
  }

 private:
  struct Block {
    std::size_t bytes;
    std::size_t alignment;
  };

  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    const std::scoped_lock lock(mutex_);
    if (allocations_ >= limit_) {
      throw std::bad_alloc();
    }
    void* address = std::pmr::new_delete_resource()->allocate(bytes, alignment);
    blocks_.emplace(address, Block{.bytes = bytes, .alignment = alignment});
    ++allocations_;
    live_bytes_ += bytes;
    return address;
  }

  void do_deallocate(void* address, std::size_t bytes, std::size_t alignment) override {
    const std::scoped_lock lock(mutex_);
    const auto found = blocks_.find(address);
    ASSERT_TRUE(found != blocks_.end()) << "this block is not from this resource";
    const Block block = found->second;
    EXPECT_EQ(bytes, block.bytes);
    EXPECT_EQ(alignment, block.alignment);
    blocks_.erase(found);
    live_bytes_ -= block.bytes;
    std::pmr::new_delete_resource()->deallocate(address, block.bytes, block.alignment);
  }

  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  mutable std::mutex mutex_;
  std::map<void*, Block> blocks_;
  std::size_t allocations_ = 0;
  std::size_t live_bytes_ = 0;
  std::size_t limit_ = SIZE_MAX;
};

}  // namespace weft::test
