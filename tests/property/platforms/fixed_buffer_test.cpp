#include <gtest/gtest.h>

#include <memory_resource>
#include <mutex>
#include <vector>

#include "reference.hpp"
#include "support/expect_error.hpp"
#include "support/heap.hpp"

namespace weft::test::reference {
namespace {

/// It takes nothing back, which is the worst that a resource can do.
class FixedBuffer final : public std::pmr::memory_resource {
 public:
  explicit FixedBuffer(std::size_t size) : bytes_(size) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    const std::scoped_lock lock(mutex_);
    return rest_.allocate(bytes, alignment);
  }
  void do_deallocate(void*, std::size_t, std::size_t) override {}
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  std::mutex mutex_;
  std::vector<std::byte> bytes_;
  std::pmr::monotonic_buffer_resource rest_{bytes_.data(), bytes_.size(),
                                            std::pmr::null_memory_resource()};
};

TEST(FixedBuffer, AGameUsesNoHeapAfterItsFirstTick) {
  for (const std::size_t threads : {1U, 4U}) {
    FixedBuffer buffer(32U << 20U);
    ThreadPool pool(threads);
    const DynamicSchedule rules = make_rules();
    World world({.memory = &buffer});
    begin(world, rules, pool);
    const std::size_t before = heap::allocations();
    ASSERT_GT(before, 0U);
    go_on(world, rules, pool);
    EXPECT_EQ(heap::allocations(), before) << threads;
    EXPECT_EQ(digest_of(world.snapshot()), pinned_digest);
  }
}

TEST(FixedBuffer, OneThatIsFullIsAnErrorAndTheWorldGoesOn) {
  FixedBuffer buffer(1U << 20U);
  World world({.memory = &buffer});
  const Entity first = world.spawn(1.0);
  expect_error(ErrorKind::memory, [&] {
    for (int count = 0; count < 1'000'000; ++count) world.spawn(2.0);
  });
  EXPECT_TRUE(world.destroy(first));
  EXPECT_EQ(world.get<double>(world.spawn(3.0)), 3);
}

}  // namespace
}  // namespace weft::test::reference
