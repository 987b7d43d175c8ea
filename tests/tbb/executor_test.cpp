#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cfenv>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <thread>
#include <vector>
#include <weft/tbb.hpp>

namespace weft::test {
namespace {

/// Has four threads on any machine.
class Tbb : public testing::Test {
 protected:
  tbb::global_control threads{tbb::global_control::max_allowed_parallelism, 4};
  tbb::task_arena arena{4};
  TbbExecutor executor{arena};
};

struct Energy {
  float value = 0;
};

struct Stir {
  void each(Energy& energy, Random random) const {
    energy.value = energy.value * 0.9F + random.uniform(0.0F, 1.0F);
  }
};

struct Split {
  void each(Entity entity, const Energy& energy, Random random, Commands& commands) const {
    if (random.below(100) != 0) return;
    commands.destroy(entity);
    commands.spawn(Energy{energy.value / 2});
  }
};

struct Total {
  float value = 0;
  float each(const Energy& energy) const { return energy.value; }
  float reduce(float a, float b) const { return a + b; }
  void finish(float total) { value += total; }
};

/// The bits of a world after a few ticks.
template <class... Shared>
std::vector<std::uint64_t> simulate(Shared&... executor) {
  World world;
  world.spawn_many(60'000, [](std::size_t) { return Energy{}; });
  const Schedule<Stir, Split, Total> schedule;
  for (int tick = 0; tick < 4; ++tick) schedule.run(world, executor...);
  std::vector<std::uint64_t> bits{std::bit_cast<std::uint32_t>(world.resource<Total>().value)};
  world.each([&](Entity entity, const Energy& energy) {
    bits.push_back(entity.bits());
    bits.push_back(std::bit_cast<std::uint32_t>(energy.value));
  });
  return bits;
}

TEST_F(Tbb, GivesTheSameBitsAsOneThread) {
  const std::vector<std::uint64_t> serial = simulate();
  EXPECT_EQ(simulate(executor), serial);
  TbbExecutor current;
  EXPECT_EQ(simulate(current), serial);
  tbb::task_arena single(1);
  EXPECT_EQ(single.execute([&] { return simulate(current); }), serial);
}

TEST_F(Tbb, CallsEachTaskOnce) {
  for (const std::size_t count : {0U, 1U, 2U, 1000U}) {
    std::vector<std::atomic<int>> calls(count + 1);
    executor.run(count, [&](std::size_t index) { ++calls[index]; });
    EXPECT_TRUE(std::all_of(calls.begin(), calls.end() - 1, [](int n) { return n == 1; }));
    EXPECT_EQ(calls.back(), 0);
  }
}

TEST_F(Tbb, UsesTheGivenArenaOrElseTheCurrentOne) {
  tbb::task_arena other(3);
  TbbExecutor current;
  int seen = 0;
  const auto look = [&](std::size_t) { seen = tbb::this_task_arena::max_concurrency(); };
  other.execute([&] {
    EXPECT_EQ(current.concurrency(), 3U);
    current.run(1, look);
    EXPECT_EQ(seen, 3);
    EXPECT_EQ(executor.concurrency(), 4U);
    executor.run(1, look);
    EXPECT_EQ(seen, 4);
  });
}

TEST_F(Tbb, CancellingAnEnclosingGroupSkipsNoTask) {
  std::atomic<int> calls = 0;
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    TbbExecutor().run(100, [&](std::size_t) { ++calls; });
  });
  EXPECT_EQ(calls, 100);
}

TEST_F(Tbb, AWaitingThreadTakesNoUnrelatedWork) {
  static thread_local bool waiting = false;
  std::atomic<int> intrusions = 0;
  std::atomic<int> calls = 0;
  arena.execute([&] {
    tbb::parallel_for(0, 200, [&](int) {
      if (waiting) ++intrusions;
      waiting = true;
      TbbExecutor().run(8, [&](std::size_t) {
        ++calls;
        std::this_thread::yield();
      });
      waiting = false;
    });
  });
  EXPECT_EQ(calls, 1600);
  EXPECT_EQ(intrusions, 0);
}

TEST_F(Tbb, TasksAdoptTheCallersRoundingMode) {
  arena.initialize();
  std::atomic<int> upward = 0;
  std::fesetround(FE_UPWARD);
  executor.run(100, [&](std::size_t) { upward += std::fegetround() == FE_UPWARD ? 1 : 0; });
  const int after = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(upward, 100);
  EXPECT_EQ(after, FE_UPWARD);
}

TEST_F(Tbb, AnExceptionInAPassReachesTheCaller) {
  World world;
  world.spawn_many(60'000, [](std::size_t row) { return Energy{static_cast<float>(row)}; });
  const auto refuse = [](const Energy& energy) {
    if (energy.value > 50'000) throw std::range_error("too much");
  };
  EXPECT_THROW(world.query<const Energy&>().each(executor, refuse), std::range_error);
  world.validate();
}

}  // namespace
}  // namespace weft::test
