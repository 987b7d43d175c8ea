#include <gtest/gtest.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>
#include <weft/weft.hpp>

#include "support/counting_resource.hpp"
#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

using Numbers = std::vector<int>;
using Health = HealthIn<Storage::table>;
using Armor = ArmorIn<Storage::table>;
using Handle = UnversionedTracked;

}  // namespace

WEFT_LAYOUT_TEST(Hooks, RunExactlyWhenAnEntityStartsOrStopsMatching) {
  Numbers log;
  world.on_match(
      [&](const Health& health, With<Armor>, Without<Frozen>) { log.push_back(health.value); });
  world.on_unmatch(
      [&](const Health& health, With<Armor>, Without<Frozen>) { log.push_back(-health.value); });
  const Entity entity = world.spawn(Health{1});
  world.add(entity, Armor{});
  world.add(entity, Health{2}, Cargo());
  world.add(entity, Frozen{});
  world.add(entity, Health{3});
  world.template remove<Frozen>(entity);
  world.template remove<Armor, Health>(entity);
  world.template remove<Armor>(entity);
  world.add(entity, Health{4}, Armor{});
  world.destroy(entity);
  world.spawn_many(
      2, [](std::size_t i) { return std::tuple(Health{5 + static_cast<int>(i)}, Armor{}); });
  world.template destroy_all<Health>();
  EXPECT_EQ(log, (Numbers{1, -2, 3, -3, 4, -4, 5, 6, -5, -6}));
}

WEFT_LAYOUT_TEST(Hooks, SeeARemovedEntityWholeAndAReplacedValueOnBothSides) {
  Numbers log;
  world.on_unmatch([&](Entity entity, const Cargo& cargo) {
    log.push_back(cargo.value() + world.template get<const Armor>(entity).value);
  });
  world.on_replace([&](Entity entity, const Cargo& old, const Cargo& now) {
    log.insert(log.end(),
               {old.value(), now.value(), world.template get<const Cargo>(entity).value()});
  });
  const Entity entity = world.spawn(Cargo(1), Armor{10});
  world.template get<Cargo>(entity).set(2);
  const Snapshot held = world.snapshot();
  world.add(entity, Cargo(3));
  world.add(entity, Cargo(4), Health{});
  world.destroy(entity);
  EXPECT_EQ(log, (Numbers{2, 3, 3, 3, 4, 4, 14}));
  EXPECT_EQ(held.template get<Cargo>(entity).value(), 2);
}

namespace {

TEST(Hooks, HearOfChangesThatHadAFastPathBeforeTheyWereAdded) {
  using Mark = HealthIn<Storage::sparse>;
  World world;
  const auto churn = [&] {
    for (int round = 0; round < 3; ++round) {
      const Entity entity = world.spawn(Health{});
      world.add(entity, Armor{});
      world.add(entity, Mark{});
      world.remove<Armor>(entity);
      world.remove<Mark>(entity);
      world.destroy(entity);
    }
  };
  churn();
  int calls = 0;
  const std::vector<HookId> ids{world.on_match([&](With<Health>) { calls += 1; }),
                                world.on_unmatch([&](AnyOf<Armor, Mark>) { calls += 10; }),
                                world.on_unmatch([&](Entity) { calls += 100; })};
  churn();
  EXPECT_EQ(calls, 333);
  for (const HookId id : ids) EXPECT_TRUE(world.off(id));
  EXPECT_FALSE(world.off(ids[0]));
  EXPECT_FALSE(world.off(HookId{}));
  churn();
  EXPECT_EQ(calls, 333);
}

TEST(Hooks, RunInOrderAndApplyTheirCommandsFirstInFirstOut) {
  World world;
  std::string log;
  const auto note = [&](char letter) { return [&log, letter](World&) { log += letter; }; };
  world.on_match([&](Entity entity, With<Health>, Commands& commands) {
    log += 'a';
    commands.add(entity, Armor{});
    commands.run(note('1'));
  });
  world.on_match([&](With<Armor>, Commands& commands) {
    log += 'c';
    commands.run(note('3'));
  });
  world.on_match([&](With<Health>, Commands& commands) {
    log += 'b';
    commands.add(commands.spawn(), Tracked(7));
    commands.run(note('2'));
  });
  const Entity entity = world.spawn(Health{});
  EXPECT_EQ(log, "abc123");
  EXPECT_TRUE(world.has<Armor>(entity));
  EXPECT_EQ(world.count<Tracked>(), 1U);
}

TEST(Hooks, ACascadeOfDestructionFinishesWithoutRecursion) {
  struct Next {
    Entity entity;
  };
  World world;
  Entity head;
  for (int link = 0; link < 20'000; ++link) head = world.spawn(Next{head});
  int calls = 0;
  world.on_unmatch([&](Entity dying, const Next& next, Commands& commands) {
    ++calls;
    commands.destroy(dying);
    commands.destroy(next.entity);
  });
  world.destroy(head);
  EXPECT_EQ(calls, 20'000);
  EXPECT_EQ(world.size(), 0U);
  world.validate();
}

TEST(Hooks, AnEndlessCascadeIsAnError) {
  const Census census;
  World world;
  const HookId id = world.on_match([](With<Health>, Commands& commands) {
    for (int child = 0; child < 1000; ++child) commands.spawn(Health{});
    commands.spawn(Tracked());
  });
  expect_error(ErrorKind::limit, [&] { world.spawn(Health{}); }, "endless cascade", "HealthIn");
  world.validate();
  world.off(id);
  const std::size_t size = world.size();
  world.spawn(Health{});
  EXPECT_EQ(world.size(), size + 1);
}

TEST(Hooks, RefuseWhatAPassRefuses) {
  World world;
  const Snapshot snapshot = world.snapshot();
  int calls = 0;
  world.on_match([&](Entity entity, const Health&, Commands& commands) {
    ++calls;
    expect_error([&] { world.destroy(entity); }, "hook", "Commands&");
    expect_error([&] { world.get<Health>(entity); }, "only reads");
    expect_error([&] { return world.snapshot(); }, "hook");
    expect_error([&] { world.on_match([](Entity) {}); }, "on_match");
    expect_error([&] { return world.watch<Health>(); }, "watch");
    expect_error([&] { world = World(); }, "assigning");
    commands.run([&](World& same) { expect_error([&] { same.restore(snapshot); }, "hook"); });
  });
  world.spawn(Health{});
  EXPECT_EQ(calls, 1);
}

TEST(Hooks, OneThatThrowsDropsPendingCommands) {
  const Census census;
  World world;
  const Entity entity = world.spawn(Health{});
  world.on_unmatch([](With<Health>, Commands& commands) { commands.spawn(Tracked()); });
  const HookId failing = world.on_unmatch([](With<Health>) { throw std::runtime_error("no"); });
  EXPECT_THROW(world.destroy(entity), std::runtime_error);
  EXPECT_THROW(world.remove<Health>(entity), std::runtime_error);
  world.validate();
  EXPECT_TRUE(world.has<Health>(entity));
  world.off(failing);
  world.destroy(entity);
  EXPECT_EQ(world.count<Tracked>(), 1U);
}

TEST(Hooks, MayWriteTheirRowRemoveThemselvesAndBeMoveOnly) {
  World world;
  HookId id{};
  id = world.on_match([&, bonus = std::make_unique<int>(5)](Health& health) {
    EXPECT_TRUE(world.off(id));
    health.value += *bonus;
  });
  world.spawn_many(2, [](std::size_t) { return Health{1}; });
  Numbers values;
  world.each([&](const Health& health) { values.push_back(health.value); });
  EXPECT_EQ(values, (Numbers{6, 1}));
}

TEST(Hooks, DoNotRunForAChangeThatFails) {
  for (std::size_t allowed = 0;; ++allowed) {
    CountingResource memory;
    World world({.memory = &memory});
    const Entity entity = world.spawn(Health{}, Tracked(1));
    int balance = 0;
    world.on_unmatch([&](With<Health>) { --balance; });
    world.on_match([&](With<Health>) { ++balance; }, {.existing = true});
    world.compact();
    const Snapshot held = world.snapshot();
    memory.fail_after(allowed);
    try {
      world.remove<Health>(entity);
      EXPECT_EQ(balance, 0);
      EXPECT_GT(allowed, 0U);
      break;
    } catch (const Error&) {
      EXPECT_EQ(balance, 1);
    }
  }
}

TEST(HookOptions, ExistingCoversBothEndsOfTheWorldsLife) {
  struct Farewell {
    Farewell(std::string& to, const char* last) : log(to), word(last) {}
    ~Farewell() { log += word; }

    std::string& log;
    const char* word;
  };
  std::string log;
  {
    World world;
    world.set_resource(std::make_shared<Farewell>(log, "resource"));
    world.spawn(Health{1}, std::make_shared<Farewell>(log, "entity "));
    world.on_match([&](const Health&) { log += "never "; });
    world.on_unmatch([&](const Health&) { log += "never "; });
    world.on_match([&](const Health&) { log += "match "; }, {.existing = true});
    world.on_unmatch(
        [&, own = std::make_shared<Farewell>(log, "hook ")](
            const Health&, Res<const std::shared_ptr<Farewell>>) { log += "unmatch "; },
        {.existing = true});
    World fork(world.snapshot());
    fork.spawn(Health{});
  }
  EXPECT_EQ(log, "match unmatch entity hook resource");
}

TEST(HookOptions, OnRestoreKeepsUnversionedDataInStep) {
  const Census census;
  World world;
  Numbers log;
  constexpr HookOptions options{.on_restore = true};
  world.on_match([](Entity entity, const Health& health,
                    Commands& commands) { commands.add(entity, Handle(health.value)); },
                 options);
  world.on_unmatch(
      [&](Entity entity, const Health&, const Handle* handle, Commands& commands) {
        log.push_back(handle->value());
        commands.remove<Handle>(entity);
      },
      options);
  world.on_replace(
      [](Entity, const Health&, const Health& now, Handle& handle) { handle.set(now.value); },
      options);
  int plain_calls = 0;
  world.on_match([&](With<Health>) { ++plain_calls; });
  const Entities old = spawn_each(world, 4, [](int number) { return Health{number}; });
  const Snapshot before = world.snapshot();
  world.destroy(old[0]);
  world.remove<Health>(old[1]);
  world.add(old[2], Health{20});
  world.spawn(Health{40});
  world.restore(before);
  EXPECT_EQ(log, (Numbers{0, 1, 40}));
  EXPECT_EQ(plain_calls, 5);
  EXPECT_EQ(census.live(), 4);
  for (const Entity entity : old) {
    EXPECT_EQ(world.get<Handle>(entity).value(), world.get<Health>(entity).value);
  }
  world.validate();
}

TEST(HookOptions, OnRestoreMayNotChangeVersionedData) {
  World world;
  expect_error([&] { world.on_match([](Health&) {}, {.on_restore = true}); }, "on_restore",
               "HealthIn");
  const Entity entity = world.spawn(Health{});
  const Snapshot before = world.snapshot();
  world.remove<Health>(entity);
  world.on_match([](Entity same, With<Health>, Commands& commands) { commands.add(same, Armor{}); },
                 {.on_restore = true});
  expect_error([&] { world.restore(before); }, "only unversioned");
  EXPECT_TRUE(world.has<Health>(entity));
  EXPECT_FALSE(world.has<Armor>(entity));
}

}  // namespace
}  // namespace weft::test
