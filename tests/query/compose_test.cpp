#include <gtest/gtest.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>
#include <weft/compose.hpp>

#include "support/expect_error.hpp"
#include "support/layouts.hpp"
#include "support/shuffle.hpp"

namespace weft::test {
namespace {

struct Position {
  int value = 0;
};
struct Velocity {
  int value = 0;
};
struct Gravity {
  int value = 0;
};
struct Target {
  Entity entity;
};

using Numbers = std::vector<int>;

constexpr auto value_of = [](const auto& component) { return component.value; };

template <class T, class Source>
Numbers values_of(const Source& source) {
  return fetch<T>().map(value_of).collect(source);
}

constexpr auto step = zip(fetch<Position>(), fetch<Velocity>())
                          .map([](Position p, Velocity v) { return Position{p.value + v.value}; })
                          .write<Position>();

static_assert(step.reads<Position> && step.reads<const Velocity> && !step.reads<Gravity>);
static_assert(step.writes<Position> && !step.writes<Velocity>);
static_assert(fetch<Velocity*>().reads<Velocity> && !fetch<Velocity*>().writes<Velocity>);
static_assert(!fetch<With<Velocity>>().reads<Velocity>);
static_assert(fetch<Res<const Gravity>>().reads<Gravity> && fetch<Lookup<Target>>().reads<Target>);

void spawn_movers(World& world, std::size_t count) {
  world.spawn_many(count, [](std::size_t row) {
    return std::tuple(Position{static_cast<int>(row)}, Velocity{static_cast<int>(row % 7)});
  });
}

WEFT_LAYOUT_TEST(Compose, CollectsInTheOrderOfAPass) {
  const Entities entities = spawn_each(world, many, [](int n) { return Health{n}; });
  for (std::size_t i = 0; i < entities.size(); i += 3) world.add(entities[i], Armor{1});
  std::vector<std::tuple<Entity, int>> expected;
  world.each([&](Entity entity, const Health& health, const Armor* armor) {
    if (health.value % 2 == 0) expected.emplace_back(entity, armor != nullptr ? armor->value : -1);
  });
  const auto even = fetch<Health>().filter([](Health health) { return health.value % 2 == 0; });
  const auto found = zip(fetch<Entity>(), even, fetch<Armor*>())
                         .map([](Entity entity, const Health&, const Armor* armor) {
                           return std::tuple(entity, armor != nullptr ? armor->value : -1);
                         })
                         .collect(world);
  EXPECT_EQ(found.size(), many / 2U);
  EXPECT_EQ(found, expected);
}

WEFT_LAYOUT_TEST(Compose, WritesOnlyKeptEntitiesThatHaveTheTarget) {
  const Entity kept = world.spawn(Health{5}, Armor{});
  const Entity rejected = world.spawn(Health{-5}, Armor{});
  const Entity frozen = world.spawn(Health{5}, Armor{}, Frozen{});
  const Entity bare = world.spawn(Health{5});
  const Snapshot before = world.snapshot();
  const auto harden = zip(fetch<Health>(), fetch<Without<Frozen>>())
                          .filter([](Health health) { return health.value > 0; })
                          .map([](Health health) { return Armor{health.value}; })
                          .template write<Armor>();
  static_assert(!decltype(harden)::template reads<Armor>);
  harden.run(world);
  EXPECT_EQ(world.get<Armor>(kept).value, 5);
  EXPECT_EQ(world.get<Armor>(rejected).value, 0);
  EXPECT_EQ(world.get<Armor>(frozen).value, 0);
  EXPECT_FALSE(world.has<Armor>(bare));
  EXPECT_EQ(before.get<Armor>(kept).value, 0);
}

TEST(Compose, AComponentFetchedTwiceIsOneColumn) {
  World world;
  const Entity entity = world.spawn(Position{3});
  world.spawn(Velocity{});
  const auto addresses = zip(fetch<Position>(), fetch<const Position>(), fetch<Position*>())
                             .map([](const Position& a, const Position& b, const Position* c) {
                               return std::tuple(&a, &b, c);
                             });
  const Position* stored = world.find<const Position>(entity);
  EXPECT_EQ(addresses.collect(world), std::vector{std::tuple(stored, stored, stored)});

  fetch<Position*>()
      .map([](const Position* position) { return Position{position->value * 2}; })
      .write<Position>()
      .run(world);
  EXPECT_EQ(values_of<Position>(world), Numbers{6});
}

TEST(Compose, AllValuesAreReadBeforeAnyIsWritten) {
  struct Front {
    Position inner;
    explicit(false) operator Position() const { return inner; }
    explicit(false) Front(Position position) : inner(position) {}
  };
  World world;
  const Entity entity = world.spawn(Position{1}, Front(Position{2}));
  zip(fetch<Front>(), fetch<Position>()).write<Position, Front>().run(world);
  EXPECT_EQ(world.get<Position>(entity).value, 2);
  EXPECT_EQ(world.get<Front>(entity).inner.value, 1);
}

TEST(Compose, StagesRunEntityByEntityAndAFilterSkipsTheRest) {
  World world;
  spawn_movers(world, 3);
  std::string log;
  fetch<Position>()
      .filter([&](Position position) {
        log += 'f';
        return position.value != 1;
      })
      .map([&](Position position) {
        log += 'm';
        return position.value;
      })
      .each(world, [&](int value) { log += std::to_string(value); });
  EXPECT_EQ(log, "fm0ffm2");
}

TEST(Compose, MovesResultsThatCannotBeCopied) {
  World world;
  spawn_movers(world, 3);
  using Boxed = std::unique_ptr<int>;
  const auto boxed = fetch<Position>()
                         .map([](Position p) { return std::make_unique<int>(p.value); })
                         .filter([](const Boxed& box) { return *box == 2; });
  const auto found = zip(boxed, fetch<Entity>()).collect(world);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(*std::get<Boxed>(found[0]), 2);

  const Entity holder = world.spawn(Position{2}, Boxed());
  boxed.write<Boxed>().run(world);
  EXPECT_EQ(*world.get<Boxed>(holder), 2);
}

TEST(Compose, FetchesResourcesAndOtherEntities) {
  World world;
  const Entity first = world.spawn(Position{1}, Target{});
  world.get<Target>(first).entity = first;
  const Entity second = world.spawn(Position{2}, Target{first});
  const auto follow = zip(fetch<Target>(), fetch<Lookup<Position>>(), fetch<Res<const Gravity>>())
                          .map([](Target target, Lookup<Position> all, Res<const Gravity> gravity) {
                            return Position{all.find(target.entity)->value + gravity->value};
                          })
                          .write<Position>();
  expect_error(ErrorKind::absent, [&] { follow.run(world); }, "Gravity");
  world.set_resource(Gravity{10});
  follow.run(world);
  EXPECT_EQ(world.get<Position>(first).value, 11);
  EXPECT_EQ(world.get<Position>(second).value, 11);
}

TEST(Compose, AnExecutorGivesTheSameResult) {
  World serial;
  spawn_movers(serial, 40'000);
  World shared(serial.snapshot());
  ShuffledExecutor executor(1);
  step.run(serial);
  step.run(shared, executor);
  EXPECT_GT(executor.tasks_run(), 1U);
  EXPECT_EQ(values_of<Position>(serial)[10], 13);
  EXPECT_EQ(values_of<Position>(shared), values_of<Position>(serial));
}

TEST(Compose, ReadsASnapshotWithAndWithoutAnExecutor) {
  World world;
  spawn_movers(world, 40'000);
  const Snapshot snapshot = world.snapshot();
  world.destroy_all<Position>();
  constexpr auto positions = fetch<Position>().map(value_of);
  std::int64_t serial = 0;
  positions.each(snapshot, [&](int value) { serial += value; });
  std::atomic<std::int64_t> shared = 0;
  ThreadPool pool(3);
  positions.each(snapshot, pool, [&](int value) { shared += value; });
  EXPECT_EQ(serial, 40'000LL * 39'999 / 2);
  EXPECT_EQ(shared, serial);
  EXPECT_TRUE(positions.collect(world).empty());
  EXPECT_TRUE(positions.collect(Snapshot()).empty());
}

constexpr auto doubled =
    fetch<Velocity>().map([](Velocity v) { return Velocity{v.value * 2}; }).write<Velocity>();
constexpr auto count_changes = zip(fetch<Changed<Velocity>>(), fetch<Position>())
                                   .map([](Position p) { return Position{p.value + 1}; })
                                   .write<Position>();

struct Accelerate : AsSystem<doubled> {
  using Before = Systems<AsSystem<step>>;
};
struct Mirror {
  using After = Systems<AsSystem<step>>;
  void each(Position& position) const { position.value = -position.value; }
};

static_assert(std::is_empty_v<Accelerate>, "it keeps no state in the world");

TEST(Compose, IsASystemThatIsOrderedAndFuses) {
  World world;
  world.spawn(Position{1}, Velocity{3});
  const Schedule<Mirror, AsSystem<step>, Accelerate> schedule;
  schedule.run(world);
  EXPECT_EQ(values_of<Position>(world), Numbers{-7});
  const std::string plan = schedule.explain();
  EXPECT_NE(plan.find("fused sweep"), std::string::npos) << plan;
  EXPECT_EQ(plan.find("sweep"), plan.rfind("sweep")) << plan;
}

TEST(Compose, AsASystemItCanFilterOnChanges) {
  World world;
  const Entity touched = world.spawn(Position{}, Velocity{});
  world.spawn(Position{}, Velocity{});
  const Schedule<AsSystem<count_changes>> schedule;
  schedule.run(world);
  world.get<Velocity>(touched).value = 1;
  schedule.run(world);
  EXPECT_EQ(values_of<Position>(world), (Numbers{2, 1}));
}

}  // namespace
}  // namespace weft::test
