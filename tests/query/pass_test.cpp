#include <gtest/gtest.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <tuple>
#include <vector>
#include <weft/weft.hpp>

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

/// Enough rows that a pass with an executor shares them out.
constexpr int crowd = 40'000;

template <class Armor>
void spawn_crowd(World& world) {
  world.spawn_many(crowd, [](std::size_t row) {
    return std::tuple(Position{}, Velocity{static_cast<int>(row)}, Armor{static_cast<int>(row)});
  });
}

WEFT_LAYOUT_TEST(Pass, RefusesDirectStructuralChangesAndNamesTheRemedy) {
  const Entity entity = world.spawn(Health{1}, Frozen{});
  const std::vector<std::function<void()>> changes{
      [&] { world.spawn(Cargo()); },
      [&] { world.spawn_many(2, [](std::size_t) { return Armor{}; }); },
      [&] { world.add(entity, Armor{}); },
      [&] { world.emplace<Cargo>(entity); },
      [&] { world.remove<Frozen>(entity); },
      [&] { world.destroy(entity); },
      [&] { world.destroy_all<Health>(); },
  };
  for (const auto& change : changes) {
    expect_error(ErrorKind::misuse, [&] { world.each([&](Health&) { change(); }); }, "Commands");
    for ([[maybe_unused]] const auto row : world.query<const Health&>()) {
      expect_error(ErrorKind::misuse, change, "Commands");
    }
  }
  EXPECT_EQ((visited<With<Health, Frozen>, Without<Armor, Cargo>>(world)), Entities{entity});
  EXPECT_EQ(world.size(), 1U);
  EXPECT_TRUE(world.destroy(entity));
}

TEST(Pass, RefusesSnapshotRestoreAndCompact) {
  World world;
  const Snapshot empty = world.snapshot();
  world.spawn(Position{});
  world.each([&](const Position&) {
    expect_error(ErrorKind::misuse, [&] { return world.snapshot(); }, "snapshot", "pass");
    expect_error(ErrorKind::misuse, [&] { world.restore(empty); }, "restore", "pass");
    expect_error(ErrorKind::misuse, [&] { world.compact(); }, "compact", "pass");
  });
  EXPECT_EQ(world.snapshot().size(), 1U);
}

WEFT_LAYOUT_TEST(Pass, RefusesWriteAccessToATypeThatItOnlyReads) {
  const Entity entity = world.spawn(Health{1}, Armor{2});
  world.each([&](const Health&, const Armor*) {
    expect_error(ErrorKind::misuse, [&] { return world.get<Health>(entity); }, "Health", "const");
    expect_error(ErrorKind::misuse, [&] { return world.find<Armor>(entity); }, "Armor");
    expect_error(ErrorKind::misuse, [&] { return world.add(entity, Health{9}); });
    expect_error(ErrorKind::misuse, [&] { world.each([](Health&) {}); }, "Health");
  });
  EXPECT_EQ(++world.get<Health>(entity).value, 2);
}

TEST(Pass, KeepsAResourceThatItHoldsInPlace) {
  World world;
  world.spawn(Position{});
  world.set_resource(Velocity{3});
  world.each([&](Position& position, Res<const Velocity> wind) {
    expect_error(ErrorKind::misuse, [&] { return world.resource<Velocity>(); }, "Velocity");
    expect_error(ErrorKind::misuse, [&] { world.set_resource(Velocity{}); });
    expect_error(ErrorKind::misuse, [&] { world.remove_resource<Velocity>(); });
    position.value = wind->value;
  });
  EXPECT_EQ(std::get<0>(world.query<const Position&>().single()).value, 3);
}

WEFT_LAYOUT_TEST(Pass, AllowsReadsNestedPassesAndOtherWrites) {
  const Entities entities =
      spawn_each(world, 3, [](int number) { return std::tuple(Health{number}, Armor{}, Cargo()); });
  const Snapshot before = world.snapshot();
  world.each([&](Entity entity, const Health& health, Armor& armor) {
    EXPECT_EQ(&world.get<const Health>(entity), &health);
    EXPECT_EQ(&world.get<Armor>(entity), &armor);
    world.get<Cargo>(entity).set(health.value);
    world.each([&](const Health& other) { armor.value += other.value; });
    expect_error(ErrorKind::misuse, [&] { return world.spawn(); });
  });
  EXPECT_EQ(world.get<Armor>(entities[2]).value, 3);
  EXPECT_EQ(world.get<Cargo>(entities[2]).value(), 2);
  EXPECT_EQ(before.get<Cargo>(entities[2]).value(), 0);
}

TEST(Pass, ARangeForEndsOnBreakAndOnAnException) {
  World world;
  const Entities entities = spawn_each(world, 3, [](int number) { return Position{number}; });
  auto query = world.query<Position&>();
  for (const auto [position] : query) {
    if (position.value == 1) {
      break;
    }
  }
  EXPECT_TRUE(world.destroy(entities[0]));
  expect_error(ErrorKind::misuse, [&] {
    for (const auto [position] : query) {
      world.spawn(position);
    }
  });
  EXPECT_TRUE(world.destroy(entities[1]));
}

TEST(Pass, CommandsOfANestedPassAreNotAppliedUnderTheOuterOne) {
  World world;
  spawn_each(world, 3, [](int number) { return Position{number}; });
  const auto nested = [](Entity entity, const Position&, Commands& commands) {
    commands.destroy(entity);
  };
  expect_error(
      ErrorKind::misuse, [&] { world.each([&](const Position&) { world.each(nested); }); },
      "Commands");
  EXPECT_EQ(world.size(), 3U);
  world.validate();
}

TEST(EachPage, GivesAlignedSpansThatCoverTheMatchesInOrder) {
  World world = churned_world();
  spawn_each(world, many, [](int number) { return std::tuple(Position{}, Velocity{number}); });
  world.spawn(Position{}, Velocity{}, 'x');
  world.destroy(world.spawn(Position{}, Velocity{}, 0.5));
  world.spawn(Position{}, Velocity{many}, 0.5F);
  const Snapshot before = world.snapshot();

  Entities entities;
  std::vector<std::size_t> sizes;
  world.query<Entity, Position&, const Velocity&, Without<char>>().each_page(
      [&](std::span<const Entity> ids, std::span<Position> positions,
          std::span<const Velocity> velocities) {
        EXPECT_EQ(std::bit_cast<std::uintptr_t>(positions.data()) % 64, 0U);
        EXPECT_EQ(std::bit_cast<std::uintptr_t>(velocities.data()) % 64, 0U);
        ASSERT_TRUE(ids.size() == positions.size() && ids.size() == velocities.size());
        for (std::size_t row = 0; row < ids.size(); ++row) {
          positions[row].value = velocities[row].value;
        }
        entities.insert(entities.end(), ids.begin(), ids.end());
        sizes.push_back(ids.size());
        expect_error(ErrorKind::misuse, [&] { return world.spawn(); });
      });
  EXPECT_EQ(sizes, (std::vector<std::size_t>{4096, many - 4096, 1}));
  EXPECT_EQ(entities, (visited<Position&, Without<char>>(world)));
  for (int number = 0; const Entity entity : entities) {
    ASSERT_EQ(world.get<Position>(entity).value, number++);
    ASSERT_EQ(before.get<Position>(entity).value, 0);
  }
}

TEST(EachPage, WithAnExecutorVisitsEachRowOnce) {
  World world;
  spawn_crowd<ArmorIn<Storage::table>>(world);
  const Snapshot before = world.snapshot();
  ShuffledExecutor shuffled(1);
  ThreadPool pool(3);
  for (Executor* executor : std::vector<Executor*>{&shuffled, &pool}) {
    world.query<Position&, const Velocity&>().each_page(
        *executor, [](std::span<Position> positions, std::span<const Velocity> velocities) {
          for (std::size_t row = 0; row < positions.size(); ++row) {
            positions[row].value += velocities[row].value;
          }
        });
  }
  EXPECT_GT(shuffled.tasks_run(), 1U);
  int right = 0;
  world.each([&](const Position& position) { right += position.value == 2 * right ? 1 : 0; });
  before.each([&](const Position& position) { right += position.value == 0 ? 1 : 0; });
  EXPECT_EQ(right, 2 * crowd);
}

template <class Armor>
void expect_executors_agree() {
  World origin = churned_world();
  spawn_crowd<Armor>(origin);
  const Snapshot start = origin.snapshot();
  const auto step = [](Entity entity, Position& position, Mut<Armor> armor, Commands& commands) {
    position.value = armor.read().value;
    if (position.value % 97 == 0) {
      armor.write().value = -position.value;
      commands.add(commands.spawn(position), armor.read());
    } else if (position.value % 101 == 0) {
      commands.destroy(entity);
    }
  };
  const auto contents = [](const auto& source) {
    std::vector<std::tuple<Entity, int, int>> rows;
    source.each([&](Entity entity, const Position& position, const Armor& armor) {
      rows.emplace_back(entity, position.value, armor.value);
    });
    return rows;
  };
  const auto before = contents(start);
  origin.each(step);
  const auto expected = contents(origin);

  ShuffledExecutor shuffled(2);
  ThreadPool pool(4);
  for (Executor* executor : std::vector<Executor*>{&shuffled, &pool}) {
    World world(start);
    world.query<Entity, Position&, Mut<Armor>, Commands&>().each(*executor, step);
    world.validate();
    EXPECT_EQ(contents(world), expected);
  }
  EXPECT_GT(shuffled.tasks_run(), 1U);
  EXPECT_EQ(contents(start), before);
}

TEST(Executor, GivesTheResultOfOneThreadOnTables) {
  expect_executors_agree<ArmorIn<Storage::table>>();
}

TEST(Executor, GivesTheResultOfOneThreadWithSparseWrites) {
  expect_executors_agree<ArmorIn<Storage::sparse>>();
}

TEST(Executor, SharesOutAPassOverASparseSetAlone) {
  using Armor = ArmorIn<Storage::sparse>;
  World world = churned_world();
  spawn_crowd<Armor>(world);
  const Snapshot before = world.snapshot();
  ThreadPool pool(4);
  world.query<Armor&, Position*>().each(
      pool, [](Armor& armor, Position* position) { position->value = ++armor.value; });
  int right = 0;
  world.each([&](Entity entity, const Position& position, const Velocity& row, const Armor& armor) {
    const bool written = position.value == row.value + 1 && armor.value == position.value;
    const bool kept =
        before.get<Armor>(entity).value == row.value && before.get<Position>(entity).value == 0;
    right += written && kept ? 1 : 0;
  });
  EXPECT_EQ(right, crowd);
}

TEST(Executor, OneExceptionReachesTheCallerAndCommandsAreDropped) {
  const Census census;
  World world;
  spawn_crowd<ArmorIn<Storage::table>>(world);
  ThreadPool pool(4);
  auto query = world.query<const Velocity&, Commands&>();
  const auto failing = [](const Velocity& velocity, Commands& commands) {
    commands.spawn(Tracked());
    if (velocity.value % 5000 == 4999) {
      throw std::runtime_error("several rows throw");
    }
  };
  EXPECT_THROW(query.each(pool, failing), std::runtime_error);
  world.validate();
  EXPECT_EQ(census.live(), 0);
  query.each(pool, [](const Velocity&, Commands&) {});
  EXPECT_EQ(world.size(), std::size_t{crowd});
}

TEST(Executor, WritingThroughACapturedWorldIsAnError) {
  World world;
  spawn_crowd<ArmorIn<Storage::table>>(world);
  ThreadPool pool(4);
  const auto meddle = [&world](Entity entity, Position&) { ++world.get<Velocity>(entity).value; };
  expect_error(
      ErrorKind::misuse, [&] { world.query<Entity, Position&>().each(pool, meddle); }, "Velocity");
  world.validate();
}

}  // namespace
}  // namespace weft::test
