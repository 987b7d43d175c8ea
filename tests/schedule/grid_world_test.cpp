// A grid in a world: its query, threads, versions and memory.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>
#include <weft/grid.hpp>

#include "support/counting_resource.hpp"
#include "support/shuffle.hpp"

namespace weft::test {
namespace {

struct Spot {
  float x = 0, y = 0;
};
struct Weight {
  int grams = 0;
};
struct Trace {
  std::uint64_t value = 0;
};
struct Hidden {};
struct Marked {};

}  // namespace
}  // namespace weft::test

template <>
struct weft::Traits<weft::test::Marked> {
  static constexpr auto storage = Storage::sparse;
};

namespace weft::test {
namespace {

struct Visible {
  static constexpr float cell_size = 2;
  static Located<2, int> locate(const Spot& spot, Without<Hidden> /*shown*/, const Weight* weight) {
    if (weight != nullptr && weight->grams < 0) throw std::runtime_error("negative weight");
    return {{spot.x, spot.y}, weight != nullptr ? weight->grams : -1};
  }
};

struct alignas(32) Large {
  std::array<std::uint64_t, 8> words;
};

struct OnlyMarked {
  static constexpr float cell_size = 2;
  static Located<2, Large> locate(With<Marked> /*marked*/, const Spot& spot, Entity entity) {
    Large large{};
    large.words.fill(entity.bits());
    return {{spot.x, spot.y}, large};
  }
};

/// Depends on the order in which neighbours come.
struct Listen {
  void each(const Spot& spot, Trace& trace, Res<const Grid<Visible>> grid) const {
    grid->each_within({spot.x, spot.y}, 2, [&](const Grid<Visible>::Entry& other) {
      trace.value = trace.value * 31 + other.entity.bits();
    });
  }
};

struct Drift {
  void each(Spot& spot, Random random) const { spot.x += random.uniform(-1.0F, 1.0F); }
};

using Listening = Schedule<RebuildGrid<Visible>, Listen, Drift>;

World crowd(int count, const WorldOptions& options = {}) {
  World world(options);
  Random random(1);
  for (int i = 0; i < count; ++i) {
    const Entity entity =
        world.spawn(Spot{random.uniform(-90.0F, 90.0F), random.uniform(-90.0F, 90.0F)}, Trace{});
    if (i % 3 == 0) world.add(entity, Weight{i});
    if (i % 7 == 0) world.add<Hidden>(entity);
    if (i % 2 == 0) world.add<Marked>(entity);
  }
  return world;
}

std::vector<std::uint64_t> traces(const World& world) {
  std::vector<std::uint64_t> all;
  world.each([&](const Trace& trace) { all.push_back(trace.value); });
  return all;
}

template <class Subject>
std::vector<Entity> entities_of(const Grid<Subject>& grid) {
  std::vector<Entity> all;
  for (const auto& entry : grid.entries()) all.push_back(entry.entity);
  return all;
}

TEST(GridInWorld, LocateIsAQuery) {
  const World world = crowd(9000);
  ShuffledExecutor executor(1);
  Grid<Visible> grid;
  grid.rebuild(world, executor);
  EXPECT_EQ(grid.entries().size(), (world.count<Spot, Without<Hidden>>()));
  for (const auto& [entity, position, grams] : grid.entries()) {
    const auto* weight = world.find<Weight>(entity);
    ASSERT_FALSE(world.has<Hidden>(entity));
    ASSERT_EQ(position, (std::array{world.get<Spot>(entity).x, world.get<Spot>(entity).y}));
    ASSERT_EQ(grams, weight != nullptr ? weight->grams : -1);
  }
}

TEST(GridInWorld, SparseTermsAndLargePayloads) {
  const World world = crowd(9000);
  ShuffledExecutor executor(1);
  Grid<OnlyMarked> grid;
  grid.rebuild(world);
  const std::vector<Entity> serial = entities_of(grid);
  grid.rebuild(world, executor);
  EXPECT_EQ(entities_of(grid), serial);
  EXPECT_EQ(serial.size(), 4500U);
  for (const auto& entry : grid.entries()) {
    ASSERT_TRUE(world.has<Marked>(entry.entity));
    ASSERT_EQ(std::ranges::count(entry.payload.words, entry.entity.bits()), 8);
  }
}

TEST(GridInWorld, AnyExecutorGivesTheSameOrder) {
  const auto run = [](auto&... executor) {
    World world = crowd(20'000);
    for (int tick = 0; tick < 2; ++tick) Listening().run(world, executor...);
    return std::pair(entities_of(world.resource<Grid<Visible>>()), traces(world));
  };
  const auto serial = run();
  ThreadPool pool(3);
  EXPECT_EQ(run(pool), serial);
  for (const std::size_t threads : {2U, 1000U}) {
    ShuffledExecutor shuffled(threads, threads);
    EXPECT_EQ(run(shuffled), serial);
    EXPECT_GT(shuffled.tasks_run(), 0U);
  }
}

TEST(GridInWorld, ReadersAreSharedAmongThreads) {
  World world = crowd(9000);
  world.emplace_resource<Grid<Visible>>().rebuild(world);
  ShuffledExecutor executor(1);
  Schedule<Listen>().run(world, executor);
  EXPECT_GT(executor.tasks_run(), 1U);
}

TEST(GridInWorld, ReturnsAfterRestoreAndInAFork) {
  World world = crowd(3000);
  const Listening schedule;
  const auto advance = [&](World& target) {
    for (int tick = 0; tick < 3; ++tick) schedule.run(target);
    return traces(target);
  };
  advance(world);
  const Snapshot snapshot = world.snapshot();
  const auto expected = advance(world);

  World fork(snapshot);
  EXPECT_EQ(fork.find_resource<Grid<Visible>>(), nullptr);
  EXPECT_EQ(advance(fork), expected);
  EXPECT_NE(fork.resource<Grid<Visible>>().entries().data(),
            world.resource<Grid<Visible>>().entries().data());
  world.restore(snapshot);
  EXPECT_EQ(advance(world), expected);
}

TEST(GridInWorld, AThrowingLocateLeavesItEmpty) {
  World world = crowd(9000);
  ThreadPool pool(2);
  Grid<Visible> grid;
  grid.rebuild(world, pool);
  world.spawn(Spot{}, Weight{-1});
  EXPECT_THROW(grid.rebuild(world, pool), std::runtime_error);
  EXPECT_TRUE(grid.entries().empty());
}

TEST(GridInWorld, MemoryIsKeptWhileSteadyAndReturnedWhenNot) {
  World world = crowd(50'000);
  const Schedule<RebuildGrid<Visible>, Drift> schedule;
  schedule.run(world);
  const auto& grid = world.resource<Grid<Visible>>();
  const std::size_t bytes = grid.bytes_reserved();
  const void* address = grid.entries().data();
  for (int tick = 0; tick < 5; ++tick) {
    world.spawn(Spot{1e30F, -1e30F});
    schedule.run(world);
    EXPECT_EQ(grid.bytes_reserved(), bytes);
    EXPECT_EQ(grid.entries().data(), address);
  }
  world.destroy_all<Trace>();
  schedule.run(world);
  EXPECT_EQ(grid.entries().size(), 5U);
  EXPECT_LT(grid.bytes_reserved(), bytes / 4);
}

TEST(GridInWorld, SteadyTicksTakeNoMemoryFromTheWorld) {
  CountingResource memory;
  World world = crowd(9000, {.memory = &memory});
  ShuffledExecutor executor(1);
  const Listening schedule;
  for (int tick = 0; tick < 2; ++tick) schedule.run(world, executor);
  const std::size_t before = memory.allocations();
  for (int tick = 0; tick < 5; ++tick) schedule.run(world, executor);
  EXPECT_EQ(memory.allocations(), before);
}

TEST(GridInWorld, CellOrderSortsByRowsOfCells) {
  World world;
  for (const Spot spot : {Spot{1, 3}, Spot{-1e30F, 3}, Spot{1.5F, -1}, Spot{0, 1e30F},
                          Spot{0.5F, -2}, Spot{-3, -0.5F}}) {
    world.spawn(spot);
  }
  world.sort<Spot>([](const Spot& spot) { return Grid<Visible>::cell_order({spot.x, spot.y}); });
  std::vector<float> order;
  world.each([&](const Spot& spot) { order.push_back(spot.x); });
  EXPECT_EQ(order, (std::vector<float>{-3, 1.5F, 0.5F, -1e30F, 1, 0}));
}

}  // namespace
}  // namespace weft::test
