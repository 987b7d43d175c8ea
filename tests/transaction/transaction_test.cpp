#include <gtest/gtest.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>
#include <vector>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

using Health = HealthIn<Storage::table>;
using Armor = ArmorIn<Storage::table>;
struct Undefined;
struct Late;

auto begin_before_definition(SharedWorld& shared) { return shared.begin<Write<Late, Undefined>>(); }

struct Late {
  int value = 0;
};

template <class... Components>
Entity spawn_in(SharedWorld& shared, Components... components) {
  return shared.begin<FullAccess>().spawn(std::move(components)...);
}

int health_of(Access<Read<Health>> access, Entity entity) {
  return access.get<Health>(entity).value;
}

}  // namespace

WEFT_LAYOUT_TEST(Transaction, SeesItsOwnWritesAndOthersOnlyOnceCommitted) {
  const Entity entity = world.spawn(Health{1}, Armor{10}, Cargo(100));
  SharedWorld shared(std::exchange(world, World()));
  const auto sum = [&](Access<Read<Health, Armor, Cargo>> access) {
    return access.template get<Health>(entity).value + access.template value<Armor>(entity).value +
           access.template find<Cargo>(entity)->value();
  };
  const auto reader = shared.begin<Read<Health, Armor, Cargo>>();
  {
    auto writer = shared.begin<Read<Armor>, Write<Health, Cargo>>();
    static_assert(std::is_same_v<decltype(writer.template get<Armor>(entity)), const Armor&>);
    writer.each([](Health& health, const Armor&, Without<Frozen>) { ++health.value; });
    writer.set(entity, Cargo(200));
    EXPECT_EQ(sum(writer), 212);
    EXPECT_EQ(writer.template previous<Cargo>(entity).value(), 100);
    EXPECT_EQ(sum(shared.begin<Read<Health, Armor, Cargo>>()), 111);
    writer.validate();
  }
  EXPECT_EQ(sum(reader), 111);
  EXPECT_EQ(sum(shared.begin<Read<Health, Armor, Cargo>>()), 212);
  {
    auto full = shared.begin<FullAccess>();
    EXPECT_EQ(sum(full), 212);
    full.template remove<Armor>(entity);
    full.add(entity, Frozen{});
    EXPECT_TRUE(full.template had<Armor>(entity) && !full.template had<Frozen>(entity));
    EXPECT_TRUE(full.template has<Frozen>(entity) && !full.template has<Armor>(entity));
  }
  EXPECT_EQ(sum(reader), 111);
  EXPECT_EQ(shared.begin<>().template count<Frozen>(), 1U);
}

namespace {

TEST(Transaction, AbortsOnRequestOrExceptionAndThenRefusesUse) {
  SharedWorld shared;
  const Entity entity = spawn_in(shared, Health{1});
  auto aborted = shared.begin<Write<Health>>();
  const Access<Read<Health>> narrowed = aborted;
  const auto query = aborted.query<Health&>();
  const Health two{2};
  aborted.set(entity, two);
  aborted.set<Health>(entity, two);
  aborted.set<Health>(entity, {2});
  EXPECT_EQ(health_of(narrowed, entity), 2);
  aborted.abort();
  expect_error([&] { aborted.commit(); }, "committed, aborted");
  expect_error([&] { health_of(narrowed, entity); }, "committed, aborted");
  expect_error([&] { query.each([](Health&) {}); }, "committed, aborted");
  Entity lost;
  const auto fail = [&] {
    auto full = shared.begin<FullAccess>();
    full.destroy(entity);
    lost = full.spawn(Tracked());
    full.emit(Armor{});
    throw std::runtime_error("no");
  };
  EXPECT_THROW(fail(), std::runtime_error);
  EXPECT_EQ(health_of(shared.begin<Read<Health>>(), entity), 1);
  auto full = shared.begin<FullAccess>();
  full.validate();
  full.destroy(entity);
  EXPECT_EQ(full.spawn(), lost);
}

TEST(Transaction, CommitsWhenBegunDuringUnwinding) {
  struct Saver {
    SharedWorld& shared;
    ~Saver() { spawn_in(shared, Health{}); }
  };
  SharedWorld shared;
  EXPECT_THROW(
      {
        const Saver saver{shared};
        throw std::runtime_error("no");
      },
      std::runtime_error);
  EXPECT_EQ(shared.snapshot().size(), 1U);
}

TEST(Transaction, RunsAWholeParallelTickAndKeepsChangeFiltersRight) {
  struct Notice {
    int each(Changed<Health>) const { return 1; }
    int reduce(int a, int b) const { return a + b; }
    void finish(int count) { seen = count; }
    int seen = 0;
  };
  World world;
  const Entities entities = spawn_each(world, many, [](int) { return Health{}; });
  SharedWorld shared(std::move(world));
  ThreadPool pool(3);
  const auto tick = [&] {
    Schedule<Notice>().run(shared.begin<FullAccess>().world(), pool);
    return shared.begin<Read<Notice>>().resource<Notice>().seen;
  };
  EXPECT_EQ(tick(), many);
  shared.begin<Write<Health>>().set(entities[5], Health{1});
  EXPECT_EQ(tick(), 1);
  shared.begin<Write<Health>>().query<Health&>().each(pool, [](Health&) {});
  EXPECT_EQ(tick(), many);
  EXPECT_EQ(tick(), 0);
  EXPECT_EQ(shared.snapshot().tick_count(), 4U);
}

TEST(Transaction, AReferenceSurvivesAPassThatPinsItsType) {
  SharedWorld shared;
  const Entity entity = spawn_in(shared, Health{1});
  for (int round = 0; round < 3; ++round) {
    auto writer = shared.begin<Write<Health>>();
    Health& health = writer.get<Health>(entity);
    writer.each([](Entity same, Health& own, Lookup<Health> all) {
      own.value += 10;
      EXPECT_EQ(all.find(same)->value, own.value - 10);
    });
    health.value += 100;
  }
  EXPECT_EQ(shared.snapshot().get<Health>(entity).value, 331);
}

TEST(Transaction, WritesResourcesOfTypesThatWereIncompleteOrUnknown) {
  SharedWorld shared;
  begin_before_definition(shared).set_resource(Late{1});
  ++begin_before_definition(shared).resource<Late>().value;
  ++shared.begin<FullAccess>().resource<Late>().value;
  auto aborted = shared.begin<Write<Late>>();
  aborted.each([](Res<Late> late) { late->value = 0; });
  aborted.set_resource(Late{0});
  aborted.abort();
  EXPECT_EQ(shared.snapshot().resource<Late>().value, 3);
}

TEST(Transaction, NarrowsAtRunTime) {
  static_assert(!std::is_convertible_v<Access<Read<Health>>, Access<Write<Health>>>);
  static_assert(!std::is_convertible_v<Access<Write<Health>>, Access<FullAccess>>);
  SharedWorld shared;
  const Entity entity = spawn_in(shared, Health{1});
  auto writer = shared.begin<Read<Armor>, Write<Health>>();
  const DynamicAccess scripted = writer;
  EXPECT_FALSE(scripted.try_narrow<Write<Armor>>());
  EXPECT_FALSE(scripted.try_narrow<Read<Late>>());
  EXPECT_FALSE(scripted.try_narrow<FullAccess>());
  EXPECT_FALSE(writer.try_narrow<FullAccess>());
  scripted.try_narrow<Read<Armor>, Write<Health>>().value().set(entity, Health{2});
  const auto reader = writer.try_narrow<Read<Health>>().value();
  EXPECT_EQ(health_of(reader, entity), 2);
  EXPECT_FALSE(DynamicAccess(reader).try_narrow<Write<Health>>());
}

TEST(Transaction, NamesEachMisuse) {
  SharedWorld shared;
  const Entity entity = spawn_in(shared, Health{});
  int replaced = 0;
  shared.begin<FullAccess>().on_replace([&](Entity, const Health&, const Health&) { ++replaced; });
  {
    auto writer = shared.begin<Write<Health, Armor>>();
    expect_error([&] { return shared.begin<Write<Late>>().size(); }, "already has a transaction");
    expect_error([&] { writer.set(entity, Health{}); }, "HealthIn", "FullAccess");
    expect_error(ErrorKind::absent, [&] { writer.set(entity, Armor{}); }, "ArmorIn");
    writer.each([&](Health&) { expect_error([&] { writer.commit(); }, "cannot end"); });
  }
  auto full = shared.begin<FullAccess>();
  full.set(entity, Health{});
  EXPECT_EQ(replaced, 1);
  expect_error(ErrorKind::absent, [&] { full.set(full.spawn(), Health{}); }, "HealthIn");
  expect_error([&] { full.world() = World(); }, "restore");
  expect_error([&] { SharedWorld(std::move(full.world())); }, "in use");
}

TEST(Transaction, AWriterFromAThreadThatHasEndedCountsAgainstNoOther) {
  SharedWorld shared;
  std::optional<Transaction<Write<Health>>> handed;
  std::thread([&] { handed.emplace(shared.begin<Write<Health>>()); }).join();
  std::thread([&] { EXPECT_NO_THROW(shared.begin<Write<Late>>().set_resource(Late{1})); }).join();
  handed.reset();
  EXPECT_EQ(shared.snapshot().resource<Late>().value, 1);
}

TEST(Transaction, AReaderMayEndWithinItsOwnPass) {
  SharedWorld shared;
  spawn_in(shared, Tracked(1));
  auto reader = shared.begin<Read<Tracked>>();
  for (const auto& [tracked] : reader.query<const Tracked&>()) {
    reader.commit();
    shared.begin<FullAccess>().destroy_all<>();
    EXPECT_EQ(tracked.value(), 1);
  }
}

}  // namespace
}  // namespace weft::test
