#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>
#include <weft/loop.hpp>

#include "support/expect_error.hpp"
#include "support/shuffle.hpp"

namespace weft::test {
namespace {

struct Age {
  int ticks = 0;
};
struct Grow {
  void each(Age& age) const { ++age.ticks; }
};

using Ticks = std::vector<std::uint64_t>;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

static_assert(ticks_in(0.5, 1.0 / 60) == 30 && ticks_in(0.3, 0.1) == 3);
static_assert(ticks_in(0.24, 0.1) == 2 && ticks_in(0.26, 0.1) == 3 && ticks_in(1e-9, 1) == 1);
static_assert(!std::is_constructible_v<Loop, World&, Schedule<Grow>>, "it would dangle");

class FixedLoop : public testing::Test {
 protected:
  static auto note_ticks(Ticks& ticks) {
    return [&ticks](World& current) { ticks.push_back(current.tick_count()); };
  }

  World world;
  Schedule<Grow> schedule;
};

TEST_F(FixedLoop, CarriesTheRestOfAStepIntoTheNextFrame) {
  Loop loop(world, schedule, {.step = 0.5});
  std::vector<double> drawn;
  loop.on_draw([&](World&, const Loop::Frame& frame) { drawn.push_back(frame.fraction); });
  EXPECT_EQ(loop.advance(0.125).ticks, 0U);
  EXPECT_EQ(loop.advance(1.25).ticks, 2U);
  EXPECT_EQ(loop.advance(0).ticks, 0U);
  EXPECT_EQ(loop.advance(0.125).ticks, 1U);
  EXPECT_EQ(drawn, (std::vector{0.25, 0.75, 0.75, 0.0}));
  EXPECT_EQ(loop.time(), 1.5);
  EXPECT_EQ(loop.dropped(), 0);
}

TEST_F(FixedLoop, RoundingLosesNoTick) {
  EXPECT_EQ(Loop(world, schedule, {.step = 0.1}).advance(0.3).ticks, 3U);
  Loop loop(world, schedule);
  for (int frame = 0; frame < 144 * 20; ++frame) loop.advance(1.0 / 144);
  EXPECT_EQ(world.tick_count(), 3U + 60 * 20);
}

TEST_F(FixedLoop, BoundsCatchUpAndReportsWhatItDrops) {
  Loop loop(world, schedule, {.step = 0.5, .max_catch_up = 3});
  EXPECT_EQ(loop.advance(1.5).dropped, 0);
  const Loop::Frame late = loop.advance(10.25);
  EXPECT_EQ(late.ticks, 3U);
  EXPECT_EQ(late.dropped, 8.5);
  EXPECT_EQ(late.fraction, 0.5);
  EXPECT_EQ(loop.advance(0).ticks, 0U);
  EXPECT_EQ(loop.advance(1.75).dropped, 0.5);
  EXPECT_EQ(loop.dropped(), 9);
  EXPECT_EQ(loop.advance(std::numeric_limits<double>::max()).ticks, 3U);
}

TEST_F(FixedLoop, CallsBackInOrderAndInitialisesOnce) {
  Loop loop(world, schedule, {.step = 1});
  std::string log;
  loop.on_draw([&](World&, const Loop::Frame&) { log += 'd'; });
  loop.every(2, [&](World&) { log += '2'; });
  loop.every(1, [&](World&) { log += '1'; });
  loop.on_start([&](World&) { log += 'i'; });
  loop.advance(2);
  loop.advance(1);
  EXPECT_EQ(log, "i121d1d");
}

TEST_F(FixedLoop, StopsWithinAFrameAndResumesAfterARollback) {
  const Snapshot start = world.snapshot();
  Loop loop(world, schedule, {.step = 1});
  loop.stop_when([](const World& current) { return current.tick_count() == 2; });
  const Loop::Frame last = loop.advance(100.5);
  EXPECT_TRUE(last.stopped);
  EXPECT_EQ(last.ticks, 2U);
  EXPECT_EQ(last.dropped, 0);
  EXPECT_EQ(last.fraction, 0);
  EXPECT_EQ(loop.advance(5).ticks, 0U);
  world.restore(start);
  EXPECT_FALSE(loop.advance(1).stopped);
  EXPECT_EQ(world.tick_count(), 1U);
}

TEST_F(FixedLoop, IntervalsDoNotDrift) {
  Loop loop(world, schedule, {.step = 0.1, .max_catch_up = 3000});
  Ticks whole;
  Ticks uneven;
  Ticks brief;
  loop.every(0.3, note_ticks(whole));
  loop.every(0.25, note_ticks(uneven));
  loop.every(0.01, note_ticks(brief));
  loop.advance(300);
  ASSERT_EQ(whole.size(), 1000U);
  ASSERT_EQ(uneven.size(), 1200U);
  EXPECT_EQ(brief.size(), 3000U);
  for (std::size_t i = 0; i < whole.size(); ++i) ASSERT_EQ(whole[i], 3 * (i + 1));
  for (std::size_t i = 0; i < uneven.size(); ++i) ASSERT_EQ(uneven[i], (5 * (i + 1) + 1) / 2);
}

TEST_F(FixedLoop, IntervalsFollowARollback) {
  Loop loop(world, schedule, {.step = 0.125});
  Ticks calls;
  loop.every(0.5, note_ticks(calls));
  loop.advance(0.375);
  const Snapshot third = world.snapshot();
  loop.advance(0.75);
  world.restore(third);
  EXPECT_EQ(loop.time(), 0.375);
  loop.advance(0.75);
  EXPECT_EQ(calls, (Ticks{4, 8, 4, 8}));
}

TEST_F(FixedLoop, UsesItsExecutorAndSeesAChangedDynamicSchedule) {
  world.spawn_many(200'000, [](std::size_t) { return Age{}; });
  const Entity entity = world.spawn(Age{});
  DynamicSchedule systems;
  ShuffledExecutor executor(1);
  Loop loop(world, systems, {.step = 1, .executor = &executor});
  loop.advance(1);
  systems.add<Grow>();
  loop.advance(2);
  EXPECT_EQ(world.get<Age>(entity).ticks, 2);
  EXPECT_GT(executor.tasks_run(), 0U);
}

TEST_F(FixedLoop, RunEndsExactlyAtTheStopCondition) {
  Loop loop(world, schedule, {.step = 1e-4});
  Entity entity;
  int goal = 20;
  loop.on_start([&](World& current) { entity = current.spawn(Age{}); });
  loop.stop_when([&](const World& current) { return current.get<Age>(entity).ticks >= goal; });
  loop.run();
  EXPECT_EQ(world.tick_count(), 20U);

  std::uint64_t drawn = 0;
  loop.on_draw([&](World&, const Loop::Frame& frame) { drawn += frame.ticks; });
  goal = 30;
  loop.run();
  EXPECT_EQ(drawn, 10U);
}

TEST_F(FixedLoop, RefusesBadTimes) {
  Loop loop(world, schedule, {.step = 1});
  loop.advance(0.5);
  for (const double bad : {0.0, -1.0, infinity, -infinity, not_a_number}) {
    SCOPED_TRACE(bad);
    expect_error(ErrorKind::misuse, [&] { const Loop refused(world, schedule, {bad}); }, "step");
    expect_error(ErrorKind::misuse, [&] { loop.every(bad, [](World&) {}); }, "every", "positive");
    expect_error(ErrorKind::misuse, [&] { return ticks_in(bad, 1); }, "ticks_in");
    expect_error(ErrorKind::misuse, [&] { return ticks_in(1, bad); }, "ticks_in");
    if (bad != 0) expect_error(ErrorKind::misuse, [&] { loop.advance(bad); }, "elapsed");
  }
  expect_error([&] { loop.advance(-0.25); }, "not -0.25");
  expect_error([] { return ticks_in(1e30, 1); }, "2^63");
  expect_error([&] { const Loop refused(world, schedule, {.max_catch_up = 0}); }, "max_catch_up");
  expect_error([&] { loop.every(1, nullptr); }, "callback");
  EXPECT_EQ(loop.advance(0).fraction, 0.5);
}

TEST_F(FixedLoop, RefusesToBeChangedFromItsOwnCallbacks) {
  Loop loop(world, schedule, {.step = 1});
  int calls = 0;
  loop.every(1, [&](World&) {
    ++calls;
    expect_error([&] { loop.advance(1); }, "Loop::advance", "between frames");
    expect_error([&] { loop.run(); }, "Loop::run");
    expect_error([&] { loop.every(1, [](World&) {}); }, "Loop::every");
    expect_error([&] { loop.on_start(nullptr); }, "Loop::on_start");
    expect_error([&] { loop.on_draw(nullptr); }, "Loop::on_draw");
    expect_error([&] { loop.stop_when(nullptr); }, "Loop::stop_when");
  });
  loop.advance(1);
  EXPECT_EQ(calls, 1);
}

TEST_F(FixedLoop, AnExceptionEndsTheFrameAndLeavesTheLoopUsable) {
  Loop loop(world, schedule, {.step = 1});
  loop.every(1, [](World& current) {
    if (current.tick_count() == 2) throw std::runtime_error("callback");
  });
  EXPECT_THROW(loop.advance(5), std::runtime_error);
  EXPECT_EQ(loop.advance(1).ticks, 1U);
  EXPECT_EQ(world.tick_count(), 3U);
}

}  // namespace
}  // namespace weft::test
