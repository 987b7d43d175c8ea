#include <gtest/gtest.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

struct Driver {};

/// Runs a pass over one row, so that `record` is called once.
template <class Record>
void with_commands(World& world, Record record) {
  if (world.count<Driver>() == 0) {
    world.spawn(Driver{});
  }
  world.each([&record](With<Driver>, Commands& commands) { record(commands); });
  world.validate();
}

WEFT_LAYOUT_TEST(Commands, ApplyWhenThePassReturns) {
  const Entities entities = spawn_each(world, many, [](int number) { return Health{number}; });
  std::size_t visits = 0;
  world.each([&](const Health& health, Commands& commands) {
    commands.destroy(entities[entities.size() - ++visits]);
    commands.spawn(Health{health.value + 1}, Cargo(health.value));
    ASSERT_EQ(world.count<Health>(), entities.size());
  });
  EXPECT_EQ(visits, entities.size());
  EXPECT_EQ(world.size(), entities.size());
  EXPECT_EQ(world.count<Cargo>(), entities.size());
}

WEFT_LAYOUT_TEST(Commands, EqualTheDirectCallsInOrder) {
  const Entities entities =
      spawn_each(world, 6, [](int number) { return std::tuple(Health{number}, Cargo(number)); });
  world.spawn(Driver{});
  const auto script = [&entities](auto& target) {
    target.template remove<Health>(entities[0]);
    target.add(entities[0], Health{10});
    target.add(entities[1], Armor{11});
    target.template remove<Health>(entities[1]);
    target.template remove<Cargo>(entities[2]);
    target.destroy(entities[2]);
    target.add(entities[2], Cargo(12));
    target.spawn(std::tuple(Health{13}, Cargo(13)), Frozen{});
    target.add(entities[3], Cargo(14));
    target.add(entities[3], Cargo(15), Frozen{});
    target.template add<Armor, Frozen>(entities[4]);
    target.template remove<Armor, Frozen>(entities[4]);
    target.spawn();
  };
  const auto contents = [](World& source) {
    std::vector<std::tuple<Entity, int, int, int>> rows;
    source.each([&](Entity entity, const Health* health, const Armor* armor, const Cargo* cargo) {
      rows.emplace_back(entity, health != nullptr ? health->value : -1,
                        armor != nullptr ? armor->value : -1,
                        cargo != nullptr ? cargo->value() : -1);
    });
    return std::tuple(rows, visited<Health&>(source), visited<Frozen&>(source), source.spawn());
  };
  World direct(world.snapshot());
  script(direct);
  with_commands(world, script);
  EXPECT_EQ(contents(world), contents(direct));
  EXPECT_EQ(world.get<Cargo>(entities[3]).value(), 15);
}

WEFT_LAYOUT_TEST(Commands, SkipADeadEntityWhoseSlotWasReused) {
  const Entity victim = world.spawn(Health{1});
  with_commands(world, [&](Commands& commands) {
    commands.destroy(victim);
    commands.spawn(Health{2});
    commands.add(victim, Health{3}, Cargo(4));
    commands.remove<Health>(victim);
    commands.destroy(victim);
    commands.add(Entity{}, Cargo(5));
  });
  const auto [heir, health] = world.query<Entity, const Health&>().single();
  EXPECT_EQ(heir.index(), victim.index());
  EXPECT_EQ(health.value, 2);
  EXPECT_EQ(world.count<Cargo>(), 0U);
}

WEFT_LAYOUT_TEST(Commands, APendingEntityTakesLaterCommands) {
  spawn_each(world, many, [](int number) { return Armor{number}; });
  world.each([](const Armor& armor, Commands& commands) {
    const Pending kept = commands.spawn(Health{armor.value}, Frozen{});
    const Pending doomed = commands.spawn(Health{-1});
    commands.add(kept, Cargo(armor.value));
    commands.destroy(doomed);
    commands.spawn();
    commands.add(doomed, Cargo(-1));
    commands.remove<Frozen>(kept);
  });
  int whole = 0;
  world.each([&](const Health& health, const Cargo& cargo, Without<Frozen>) {
    whole += health.value == whole && cargo.value() == whole ? 1 : 0;
  });
  EXPECT_EQ(whole, many);
  EXPECT_EQ(world.count<Cargo>(), std::size_t{many});
  EXPECT_EQ(world.size(), 3 * std::size_t{many});
}

TEST(Commands, APendingEntityFromAnEarlierPassIsAnError) {
  World world;
  std::vector<Pending> kept;
  with_commands(world, [&](Commands& commands) { kept.push_back(commands.spawn()); });
  expect_error(
      ErrorKind::misuse,
      [&] {
        with_commands(world, [&](Commands& commands) {
          commands.spawn();
          commands.add(kept[0], 0.5);
        });
      },
      "Pending");
  EXPECT_EQ(world.count<double>(), 0U);
}

WEFT_LAYOUT_TEST(Commands, RunSeesEarlierCommandsAndHasFullAccess) {
  std::vector<std::size_t> counts;
  with_commands(world, [&](Commands& commands) {
    commands.spawn(Health{1});
    commands.run([&counts, gift = std::make_unique<int>(2)](World& inner) {
      counts.push_back(inner.count<Health>());
      inner.spawn(Health{*gift});
      inner.each([](Entity entity, const Health& health, Commands& nested) {
        nested.add(entity, Armor{health.value});
      });
      counts.push_back(inner.count<Armor>());
    });
    commands.spawn(Health{3});
  });
  EXPECT_EQ(counts, (std::vector<std::size_t>{1, 2}));
  EXPECT_EQ(world.count<Health>(), 3U);
}

WEFT_LAYOUT_TEST(Commands, CaptureValuesWhenRecorded) {
  const Entity entity = world.spawn(Cargo(1));
  world.each([](Cargo& cargo, Commands& commands) {
    commands.spawn(cargo, std::make_unique<std::string>("move-only"));
    cargo.set(2);
  });
  const auto [copy, text] = world.query<const Cargo&, std::unique_ptr<std::string>&>().single();
  EXPECT_EQ(copy.value(), 1);
  EXPECT_EQ(*text, "move-only");
  EXPECT_EQ(world.get<Cargo>(entity).value(), 2);
}

WEFT_LAYOUT_TEST(Commands, AreDroppedWithTheirPayloadsWhenThePassThrows) {
  spawn_each(world, many, [](int number) { return Health{number}; });
  const Census census;
  const auto failing = [](Entity entity, const Health& health, Commands& commands) {
    commands.add(entity, Cargo(1));
    commands.run([cargo = Cargo(2)](World& inner) { inner.spawn(cargo); });
    if (health.value == many - 1) {
      throw std::runtime_error("the last row");
    }
  };
  EXPECT_THROW(world.each(failing), std::runtime_error);
  EXPECT_EQ(census.live(), 0);
  with_commands(world, [](Commands& commands) { commands.spawn(Armor{}); });
  EXPECT_EQ(world.count<Cargo>(), 0U);
  EXPECT_EQ(world.count<Armor>(), 1U);
}

TEST(Commands, AfterOneThatThrowsAreDropped) {
  const Census census;
  World world({.max_entities = 2});
  expect_error(ErrorKind::limit, [&] {
    with_commands(world, [](Commands& commands) {
      commands.spawn(Tracked(1));
      commands.spawn(Tracked(2));
      commands.run([cargo = Tracked(3)](World& inner) { inner.set_resource(cargo); });
    });
  });
  world.validate();
  with_commands(world, [](Commands&) {});
  EXPECT_EQ(world.find_resource<Tracked>(), nullptr);
  EXPECT_EQ(census.live(), 1);
}

TEST(Commands, AValueThatFailsToCopyRecordsNothing) {
  const Census census;
  World world;
  const Tracked original(1);
  with_commands(world, [&](Commands& commands) {
    Census::fail_after(0);
    EXPECT_THROW(commands.spawn(SparseTracked(2), original), CopyFailure);
    Census::stop_failing();
    commands.add(commands.spawn(), original);
  });
  EXPECT_EQ(world.size(), 2U);
  EXPECT_EQ(world.count<Tracked>(), 1U);
  EXPECT_EQ(census.live(), 2);
}

}  // namespace
}  // namespace weft::test
