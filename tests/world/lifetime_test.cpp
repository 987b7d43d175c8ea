#include <gtest/gtest.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>
#include <weft/weft.hpp>

#include "support/counting_resource.hpp"
#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

static_assert(std::is_nothrow_move_constructible_v<World>);
static_assert(std::is_move_assignable_v<World>);
static_assert(!std::is_copy_constructible_v<World>);

using Health = HealthIn<Storage::table>;
using Armor = ArmorIn<Storage::sparse>;

struct Gravity {
  int value = 0;
};

/// Calls its deleter when it is destroyed.
template <Storage>
struct Farewell {
  std::shared_ptr<void> deleter;
};

}  // namespace
}  // namespace weft::test

template <weft::Storage Kind>
struct weft::Traits<weft::test::Farewell<Kind>> {
  static constexpr auto storage = Kind;
};

namespace weft::test {
namespace {

TEST(Resource, IsOneValueATypeApartFromComponents) {
  World world;
  const Entity entity = world.spawn(Gravity{1});
  EXPECT_EQ(world.find_resource<Gravity>(), nullptr);
  expect_error(
      ErrorKind::absent, [&] { return world.resource<Gravity>(); }, "Gravity", "set_resource");
  world.set_resource(Gravity{2});
  world.set_resource(Gravity{3});
  ++world.resource<Gravity>().value;
  EXPECT_EQ(world.find_resource<const Gravity>()->value, 4);
  EXPECT_EQ(world.get<Gravity>(entity).value, 1);
  EXPECT_EQ(world.count<Gravity>(), 1U);

  world.remove_resource<Gravity>();
  world.remove_resource<Gravity>();
  EXPECT_EQ(world.find_resource<Gravity>(), nullptr);
  world.validate();
}

TEST(Resource, IsVersioned) {
  const Census census;
  World world;
  world.set_resource(Tracked(1));
  world.set_resource(Health{2});
  const Snapshot snapshot = world.snapshot();
  World fork(snapshot);
  EXPECT_EQ(world.resource<const Tracked>().value(), 1);
  EXPECT_EQ(census.copies(), 0);

  world.resource<Tracked>().set(10);
  fork.find_resource<Tracked>()->set(20);
  world.remove_resource<Health>();
  world.set_resource(Gravity{});
  EXPECT_EQ(snapshot.resource<Tracked>().value(), 1);
  EXPECT_EQ(world.resource<Tracked>().value(), 10);
  EXPECT_EQ(snapshot.find_resource<Gravity>(), nullptr);

  world.restore(snapshot);
  EXPECT_EQ(world.resource<Tracked>().value(), 1);
  EXPECT_EQ(world.resource<Health>().value, 2);
  EXPECT_EQ(world.find_resource<Gravity>(), nullptr);
}

TEST(Resource, MayBeSetFromItself) {
  const Census census;
  World world;
  world.set_resource(Tracked(6));
  world.set_resource(world.resource<Tracked>());
  EXPECT_EQ(world.resource<Tracked>().value(), 6);
  EXPECT_EQ(census.live(), 1);
}

TEST(Resource, OutlivesEveryComponentAsTheWorldDies) {
  const Census census;
  std::vector<int> seen;
  {
    World world;
    const auto note = [&world, &seen](void*) { seen.push_back(world.resource<Tracked>().value()); };
    world.spawn(Farewell<Storage::table>{{nullptr, note}});
    world.set_resource(Tracked(4));
    world.spawn(Farewell<Storage::sparse>{{nullptr, note}},
                Farewell<Storage::unversioned>{{nullptr, note}});
  }
  EXPECT_EQ(seen, (std::vector{4, 4, 4}));
}

struct Rest {
  void each(Health& health) const { ++health.value; }
};

TEST(Input, BecomesTheLastTicksEventsAndIsVersioned) {
  World world;
  Schedule<Rest> schedule;
  world.emit(Gravity{1});
  const Snapshot waiting = world.snapshot();
  world.emit(Gravity{2});
  EXPECT_TRUE(world.last_events<Gravity>().empty());
  schedule.run(world);
  const Snapshot ticked = world.snapshot();

  world.restore(waiting);
  EXPECT_EQ(world.tick_count(), 0U);
  schedule.run(world);
  ASSERT_EQ(world.last_events<Gravity>().size(), 1U);
  EXPECT_EQ(world.last_events<Gravity>()[0].value, 1);
  EXPECT_EQ(ticked.tick_count(), 1U);
  ASSERT_EQ(ticked.last_events<Gravity>().size(), 2U);
  EXPECT_EQ(ticked.last_events<Gravity>()[1].value, 2);
}

TEST(WorldMove, CarriesEverythingAndFreesWhatItReplaces) {
  const Census census;
  World first;
  const Entity entity = first.spawn(Tracked(1), Armor{2}, UnversionedTracked(3));
  first.set_resource(Gravity{4});
  auto query = first.query<const Armor&>();
  World second(std::move(first));
  World third;
  third.spawn(Tracked(), SparseTracked(), UnversionedTracked());
  third = std::move(second);
  third.validate();
  EXPECT_EQ(census.live(), 2);
  EXPECT_EQ(third.get<Tracked>(entity).value(), 1);
  EXPECT_EQ(&std::get<0>(query.single()), third.find<const Armor>(entity));
  EXPECT_EQ(third.get<UnversionedTracked>(entity).value(), 3);
  EXPECT_EQ(third.resource<Gravity>().value, 4);
}

TEST(WorldMove, LeavesAWorldThatReadsAsEmptyAndRefusesChanges) {
  World world;
  const Entity entity = world.spawn(Health{1});
  const Snapshot snapshot = world.snapshot();
  const auto take = [](World& source) { return World(std::move(source)); };
  World owner = take(world);

  EXPECT_EQ(world.size(), 0U);
  EXPECT_EQ(world.count<Health>(), 0U);
  EXPECT_FALSE(world.alive(entity));
  EXPECT_EQ(world.find<const Health>(entity), nullptr);
  EXPECT_EQ(world.find_resource<const Gravity>(), nullptr);
  EXPECT_EQ(visited<const Health&>(world), Entities{});
  expect_error(ErrorKind::misuse, [&] { return world.spawn(Health{}); }, "moved");
  expect_error(ErrorKind::misuse, [&] { world.set_resource(Gravity{}); }, "moved");
  expect_error(ErrorKind::misuse, [&] { world.restore(snapshot); }, "moved");

  world = take(owner);
  EXPECT_TRUE(world.add(entity, Armor{2}));
}

TEST(SnapshotLifetime, OutlivesItsWorldAndThenFreesEverything) {
  const Census census;
  CountingResource memory;
  std::optional<Snapshot> snapshot;
  Entities entities;
  {
    World world({.memory = &memory});
    entities = spawn_each(
        world, many, [](int number) { return std::tuple(Tracked(number), SparseTracked(number)); });
    const Snapshot original = world.snapshot();
    snapshot = original;
    world.destroy(entities.back());
  }
  EXPECT_EQ(snapshot->get<Tracked>(entities.back()).value(), many - 1);
  EXPECT_EQ(World(*snapshot).get<SparseTracked>(entities.back()).value(), many - 1);
  EXPECT_EQ(census.live(), 2 * many);
  EXPECT_GE(memory.live_bytes(), 2 * sizeof(Tracked) * many);
  snapshot.reset();
  EXPECT_EQ(census.live(), 0);
  EXPECT_EQ(memory.live_bytes(), 0U);
}

TEST(SnapshotLifetime, AnEmptyHandleReadsAsEmptyAndCannotBeRestored) {
  World world;
  const Entity entity = world.spawn(Health{});
  const Snapshot nothing;
  EXPECT_EQ(nothing.find<Health>(entity), nullptr);
  EXPECT_EQ(nothing.count<Health>(), 0U);
  expect_error(ErrorKind::misuse, [&] { world.restore(nothing); }, "Snapshot");
  expect_error(ErrorKind::misuse, [&] { return World(nothing); }, "Snapshot");
  EXPECT_TRUE(world.alive(entity));
}

/// Whether every value of the version equals its `Gravity`, as `advance` leaves it.
bool is_consistent(const Snapshot& snapshot) {
  const int step = snapshot.resource<Gravity>().value;
  int matches = 0;
  snapshot.each([&](const Health& health, const Armor& armor, const Tracked& tracked) {
    matches += health.value == step && armor.value == step && tracked.value() == step ? 1 : 0;
  });
  return matches == many;
}

void advance(World& world) {
  const int step = ++world.resource<Gravity>().value;
  world.each([step](Health& health, Armor& armor, Tracked& tracked) {
    health.value = armor.value = step;
    tracked.set(step);
  });
  world.destroy(visited<With<Health>>(world).front());
  world.spawn(Health{step}, Armor{step}, Tracked(step));
}

World populated_world() {
  World world;
  world.set_resource(Gravity{});
  spawn_each(world, many, [](int) { return std::tuple(Health{}, Armor{}, Tracked()); });
  return world;
}

TEST(Threads, ReadAndDropSnapshotsWhileTheWorldChanges) {
  const Census census;
  World world = populated_world();
  std::vector<std::jthread> readers;
  for (int step = 0; step < 24; ++step) {
    readers.emplace_back([snapshot = std::optional(world.snapshot())]() mutable {
      EXPECT_TRUE(is_consistent(*snapshot));
      snapshot.reset();
    });
    advance(world);
    if (step % 8 == 7) {
      world.compact();
    }
  }
  readers.clear();
  world.validate();
  EXPECT_TRUE(is_consistent(world.snapshot()));
}

TEST(Threads, ForksOfOneSnapshotRunSideBySide) {
  const Census census;
  const Snapshot origin = populated_world().snapshot();
  std::vector<std::jthread> players;
  for (int steps = 1; steps <= 4; ++steps) {
    players.emplace_back([&origin, steps] {
      World fork(origin);
      fork.spawn(std::string("a type and a table that the origin never met"), 0.5);
      for (int step = 0; step < steps; ++step) {
        advance(fork);
      }
      fork.validate();
      EXPECT_TRUE(is_consistent(fork.snapshot()));
      EXPECT_EQ(fork.resource<Gravity>().value, steps);
    });
  }
  players.clear();
  EXPECT_TRUE(is_consistent(origin));
}

TEST(Threads, TheFirstQueryOnATypeMayComeFromSeveralReaders) {
  struct Unmet {
    int value;
  };
  World world = populated_world();
  const Snapshot snapshot = world.snapshot();
  std::vector<std::jthread> readers;
  readers.reserve(4);
  for (int reader = 0; reader < 4; ++reader) {
    readers.emplace_back([&snapshot] {
      EXPECT_EQ((snapshot.query<const Armor&, const Unmet*>().count()), snapshot.size());
      EXPECT_EQ(visited<const Unmet&>(snapshot), Entities{});
    });
  }
  world.spawn(Unmet{1});
}

TEST(Threads, UnrelatedWorldsMeetTypesInDifferentOrders) {
  const auto play = [](auto first, auto second) {
    World world;
    const Entity entity = world.spawn(first);
    world.add(entity, second);
    EXPECT_EQ(world.get<Health>(entity).value, 1);
    EXPECT_EQ(world.get<Gravity>(entity).value, 2);
    world.validate();
  };
  const std::jthread one(play, Health{1}, Gravity{2});
  const std::jthread other(play, Gravity{2}, Health{1});
}

}  // namespace
}  // namespace weft::test
