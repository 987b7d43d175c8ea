// A system's members, its state, its parameters, and what happens when it fails.
#include <gtest/gtest.h>

#include <functional>
#include <set>
#include <stdexcept>
#include <string>
#include <weft/weft.hpp>

#include "support/counting_resource.hpp"
#include "support/expect_error.hpp"
#include "support/layouts.hpp"
#include "support/shuffle.hpp"

namespace weft::test {
namespace {

using Health = HealthIn<Storage::table>;
using Armor = ArmorIn<Storage::table>;

World world_of(int count) {
  World world;
  spawn_each(world, count, [](int number) { return Health{number}; });
  return world;
}

struct Diary {
  [[nodiscard]] bool enabled() const { return on; }
  void init() { text += "init "; }
  bool start() {
    text += "start ";
    return passes;
  }
  int each(const Health& health) {
    text += "each ";
    return health.value + 1;
  }
  [[nodiscard]] int reduce(int a, int b) const { return a + b; }
  void finish(int sum) { text += std::to_string(sum); }

  bool on = true;
  bool passes = true;
  std::string text;
};

std::string diary_of_a_tick(World& world) {
  Schedule<Diary>().run(world);
  return std::exchange(world.resource<Diary>().text, {});
}

TEST(Lifecycle, MembersRunInTheirOrder) {
  World world = world_of(2);
  EXPECT_EQ(world.find_resource<Diary>(), nullptr);
  EXPECT_EQ(diary_of_a_tick(world), "init start each each 3");
  EXPECT_EQ(diary_of_a_tick(world), "start each each 3");
  world.resource<Diary>().passes = false;
  EXPECT_EQ(diary_of_a_tick(world), "start 0");
  Schedule<Diary>().reset<Diary>(world);
  EXPECT_EQ(diary_of_a_tick(world), "init start 0");
}

TEST(Lifecycle, InitWaitsForTheFirstRunAndUsesTheGivenState) {
  World world;
  world.set_resource(Diary{.on = false, .text = "given "});
  EXPECT_EQ(diary_of_a_tick(world), "given ");
  world.resource<Diary>().on = true;
  EXPECT_EQ(diary_of_a_tick(world), "init start 0");
}

TEST(Lifecycle, StateIsRolledBackAndForked) {
  World world;
  const Schedule<Diary> schedule;
  const Snapshot unborn = world.snapshot();
  schedule.run(world);
  const Snapshot first = world.snapshot();
  schedule.run(world);
  EXPECT_EQ(first.resource<Diary>().text, "init start 0");
  World fork(first);
  EXPECT_EQ(diary_of_a_tick(fork), "init start 0start 0");
  world.restore(unborn);
  EXPECT_EQ(world.tick_count(), 0U);
  EXPECT_EQ(diary_of_a_tick(world), "init start 0");
}

struct Heal {
  void each(Health& health) const { ++health.value; }
};
struct EveryThird {
  static constexpr int every = 3;
  void each(Tick tick) { counts.push_back(tick.count); }
  std::vector<std::uint64_t> counts;
};

TEST(Lifecycle, EveryCountsTicksAndAnEachWithoutRowsRunsOnce) {
  World world = world_of(5);
  for (int tick = 0; tick < 7; ++tick) Schedule<EveryThird, Heal>().run(world);
  EXPECT_EQ(world.resource<EveryThird>().counts, (std::vector<std::uint64_t>{0, 3, 6}));
  EXPECT_EQ(world.tick_count(), 7U);
  EXPECT_EQ(world.find_resource<Heal>(), nullptr);
}

struct Homebody {
  static constexpr bool calling_thread = true;
  void each(const Health&, Res<int> visits) const { ++*visits; }
};
struct Poll {
  void each(const Health&, HealthIn<Storage::unversioned>& socket) const { ++socket.value; }
};
struct Counter {
  void each(const Health& health) { in_order += health.value == in_order ? 1 : 0; }
  int in_order = 0;
};

TEST(Lifecycle, OnlyAConstEachIsOfferedToTheExecutor) {
  World world = world_of(many);
  world.set_resource(0);
  for (const Entity entity : visited<>(world)) world.add<HealthIn<Storage::unversioned>>(entity);
  ShuffledExecutor executor(1);
  Schedule<Homebody, Poll, Counter>().run(world, executor);
  EXPECT_EQ(executor.tasks_run(), 0U);
  EXPECT_EQ(world.resource<int>(), many);
  EXPECT_EQ(world.resource<Counter>().in_order, many);
  Schedule<Heal>().run(world, executor);
  EXPECT_GT(executor.tasks_run(), 1U);
}

struct Builder {
  void init(World& world) const { world.spawn(Health{10}); }
  void start(const Query<Health&>& query, Executor& executor) {
    threads = executor.concurrency();
    query.each(executor, [](Health& health) { health.value *= 2; });
  }
  void each(World& world) { world.spawn(Armor{}); }
  void finish(const Query<const Health&>& query, Commands& commands) const {
    for (const auto [health] : query) commands.spawn(Armor{health.value});
  }
  std::size_t threads = 0;
};

TEST(Parameters, MembersMayTakeTheWorldQueriesAndTheExecutor) {
  World world;
  ShuffledExecutor executor(1, 5);
  const Schedule<Builder, Heal> schedule;
  schedule.run(world, executor);
  EXPECT_EQ(world.resource<Builder>().threads, 5U);
  World moved = std::move(world);
  schedule.run(moved);
  EXPECT_EQ(moved.resource<Builder>().threads, 1U);
  std::vector<int> armors;
  moved.each([&](const Armor& armor) { armors.push_back(armor.value); });
  EXPECT_EQ(armors, (std::vector{0, 20, 0, 42}));
}

struct Key {
  int code;
};
struct Draw {
  void start(In<Key> keys, Tick tick, Out<int> out) const {
    for (const Key key : keys) out.emit(key.code + 100 * static_cast<int>(tick.count));
  }
};

TEST(RunWithin, AdvancesNothingReadsTheLastTickAndEmitsInput) {
  World world;
  world.emit(Key{1});
  Schedule<Heal>().run(world);
  world.emit(Key{2});
  const Schedule<Draw> draw;
  draw.run_within(world);
  draw.run_within(world);
  EXPECT_EQ(world.tick_count(), 1U);
  EXPECT_EQ(world.last_events<Key>().size(), 1U);
  EXPECT_TRUE(world.last_events<int>().empty());
  draw.run(world);
  const auto events = world.last_events<int>();
  EXPECT_EQ(std::vector(events.begin(), events.end()), (std::vector{101, 101, 102}));
}

template <int>
struct Roll {
  void each(const Health&, Random random, Out<std::uint64_t> out) const { out.emit(random.u64()); }
};

std::vector<std::uint64_t> rolls(std::uint64_t seed) {
  World world({.seed = seed});
  spawn_each(world, 2, [](int) { return Health{}; });
  std::vector<std::uint64_t> all;
  for (int tick = 0; tick < 2; ++tick) {
    Schedule<Roll<0>, Roll<1>>().run(world);
    for (const std::uint64_t roll : world.last_events<std::uint64_t>()) all.push_back(roll);
  }
  return all;
}

TEST(RandomParameter, IsKeyedBySeedTickEntityAndPlace) {
  std::set<std::uint64_t> distinct;
  for (const std::uint64_t seed : {0U, 1U, 2U}) {
    for (const std::uint64_t roll : rolls(seed)) distinct.insert(roll);
  }
  EXPECT_EQ(distinct.size(), 24U);
}

TEST(RandomParameter, IsPinned) {
  EXPECT_EQ(rolls(7).front(), 4061223834632264592U);
  EXPECT_EQ(rolls(7).back(), 899292360063902991U);
  Random random(7);
  EXPECT_EQ(random.below(1000), 855);
  EXPECT_EQ(random.uniform(0.0F, 0x1p24F), 5069051.0F);
}

TEST(RandomParameter, KeepsWithinItsBounds) {
  Random random(1);
  std::set<int> seen;
  for (int draw = 0; draw < 200; ++draw) {
    seen.insert(random.below(3));
    const double value = random.uniform(-2, 0.5);
    EXPECT_TRUE(value >= -2 && value < 0.5) << value;
  }
  EXPECT_EQ(seen, (std::set{0, 1, 2}));
  expect_error([&] { return random.below(0); }, "below");
}

struct InPass {
  void each(Entity entity, const Health&) const { action(entity); }
  std::function<void(Entity)> action;
};
struct InStart {
  void start(World& world) const { action(world); }
  std::function<void(World&)> action;
};

TEST(TickErrors, AParallelEachCannotWriteThroughACapturedWorld) {
  World world = world_of(many);
  world.add(visited<>(world).front(), Armor{});
  world.set_resource(0);
  ThreadPool pool(3);
  const std::function<void(Entity)> actions[] = {
      [&](Entity entity) { world.get<Health>(entity); },
      [&](Entity entity) { static_cast<void>(world.find<Armor>(entity)); },
      [&](Entity entity) { world.destroy(entity); },
      [&](Entity entity) { world.add(entity, Health{}); },
      [&](Entity) { world.spawn(); },
      [&](Entity) { world.resource<int>(); },
      [&](Entity) { world.emit(Key{}); },
      [&](Entity) { world.each([](Armor&) {}); },
      [&](Entity) { static_cast<void>(world.snapshot()); }};
  for (const auto& action : actions) {
    SCOPED_TRACE(&action - actions);
    world.set_resource(InPass{action});
    expect_error(ErrorKind::misuse, [&] { Schedule<InPass>().run(world); });
    expect_error(ErrorKind::misuse, [&] { Schedule<InPass>().run(world, pool); });
    world.validate();
  }
  world.set_resource(
      InPass{[&](Entity entity) { EXPECT_NE(world.find<const Health>(entity), nullptr); }});
  Schedule<InPass>().run(world, pool);
  EXPECT_EQ(world.size(), std::size_t{many});
}

TEST(TickErrors, VersionsAndTicksWaitUntilTheTickEnds) {
  World world;
  const Snapshot before = world.snapshot();
  const auto refuses = [&](const char* call, std::function<void(World&)> action) {
    world.set_resource(InStart{std::move(action)});
    expect_error([&] { Schedule<InStart>().run(world); }, call);
  };
  refuses("snapshot", [](World& self) { static_cast<void>(self.snapshot()); });
  refuses("restore", [&](World& self) { self.restore(before); });
  refuses("compact", [](World& self) { self.compact(); });
  refuses("run", [](World& self) { Schedule<Heal>().run(self); });
  refuses("run_within", [](World& self) { Schedule<Heal>().run_within(self); });

  World other;
  world.set_resource(InStart{[&](World&) { Schedule<Heal>().run(other); }});
  Schedule<InStart>().run(world);
  EXPECT_EQ(other.tick_count(), 1U);
}

struct Gravity {
  int pull;
};
struct Fall {
  void each(Health& health, Res<const Gravity> gravity) const { health.value -= gravity->pull; }
};
struct Configured {
  explicit Configured(int first) : count(first) {}
  void start() { ++count; }
  int count;
};

TEST(TickErrors, WhatIsMissingIsNamedWithItsSystem) {
  World world = world_of(1);
  const Schedule<Heal, Fall, Configured> schedule;
  expect_error([&] { Schedule<Heal, Fall>().run(world); }, "Gravity", "Fall");
  world.set_resource(Gravity{1});
  expect_error([&] { schedule.run(world); }, "Configured", "set_resource");
  world.set_resource(Configured(4));
  schedule.run(world);
  EXPECT_EQ(world.resource<Configured>().count, 5);
  world.remove_resource<Gravity>();
  expect_error([&] { schedule.run(world); }, "Gravity", "Fall");
}

struct Hold {
  using Effect = Tracked;
  static Hold apply(const Hold& old, std::span<const Tracked> effects) {
    return {old.count + effects.size()};
  }
  std::size_t count = 0;
};
struct Fragile {
  Tracked each(Entity entity, Health& health, Lookup<Health>, Commands& commands, Out<Tracked> out,
               Effects<Hold> holds) const {
    commands.spawn(Tracked(1));
    out.emit(Tracked(2));
    holds.send(entity, Tracked(3));
    if (health.value >= limit) throw std::runtime_error(std::to_string(health.value));
    return Tracked(4);
  }
  [[nodiscard]] Tracked reduce(Tracked a, const Tracked&) const { return a; }
  int limit = 3000;
};

TEST(TickErrors, AnExceptionDropsWhatIsPendingAndLeavesAllUsable) {
  const Census census;
  ThreadPool pool(3);
  ShuffledExecutor shuffled(1);
  ThreadPool alone(1);
  for (Executor* executor : std::initializer_list<Executor*>{&alone, &shuffled, &pool}) {
    World world;
    spawn_each(world, many, [](int number) { return std::tuple{Health{number}, Hold{}}; });
    const Schedule<Heal, Fragile> schedule;
    const Snapshot before = world.snapshot();
    EXPECT_THROW(schedule.run(world, *executor), std::runtime_error);
    EXPECT_EQ(census.live(), 0);
    world.validate();
    world.restore(before);
    world.set_resource(Fragile{many + 1});
    schedule.run(world, *executor);
    EXPECT_EQ(world.count<Tracked>(), std::size_t{many});
    EXPECT_EQ(world.last_events<Tracked>().size(), std::size_t{many});
    world.each([](const Hold& hold) { EXPECT_EQ(hold.count, 1U); });
  }
}

struct Recheck {
  void each(Changed<Health>, Mut<Health> health) const { health.write(); }
  static constexpr std::size_t budget = 20;
};

TEST(TickErrors, RunningOutOfMemoryAtAnyPointLeavesAllUsable) {
  const Census census;
  const Schedule<Heal, Recheck, Fragile> schedule;
  int failures = 0;
  for (bool failed = true; failed; ++failures) {
    CountingResource memory;
    World world({.memory = &memory});
    spawn_each(world, 30, [](int number) { return std::tuple{Health{number}, Hold{}}; });
    const Snapshot before = world.snapshot();
    ShuffledExecutor executor(1);
    memory.fail_after(static_cast<std::size_t>(failures));
    try {
      schedule.run(world, executor);
      failed = false;
    } catch (const std::exception&) {
      world.validate();
    }
    memory.stop_failing();
    world.restore(before);
    schedule.run(world, executor);
    ASSERT_EQ(world.count<Tracked>(), 30U) << failures;
    world.each([](const Hold& hold) { EXPECT_EQ(hold.count, 1U); });
  }
  EXPECT_GT(failures, 1);
}

}  // namespace
}  // namespace weft::test
