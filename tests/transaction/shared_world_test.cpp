// What a shared world does with unversioned data, hooks, watchers and old references.
#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <weft/profiler.hpp>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

using Health = HealthIn<Storage::table>;
using Armor = ArmorIn<Storage::table>;
using Handle = UnversionedTracked;

TEST(SharedWorld, RefusesAValueThatCannotBeCopiedOnItsWayIn) {
  using Unique = std::unique_ptr<int>;
  World world;
  const Entity entity = world.spawn(Unique());
  expect_error([&] { SharedWorld(std::move(world)); }, "unique_ptr", "unversioned");
  world.remove<Unique>(entity);  // NOLINT(bugprone-use-after-move): a refused world stays
  SharedWorld shared(std::move(world));
  expect_error([&] { shared.begin<Write<Unique>>().set_resource(Unique()); }, "unique_ptr");
  auto full = shared.begin<FullAccess>();
  expect_error([&] { full.spawn(Unique()); }, "unique_ptr");
  expect_error([&] { full.add(entity, Unique()); }, "unique_ptr");
  expect_error([&] { full.emit(Unique()); }, "unique_ptr");
  EXPECT_EQ(full.size(), 1U);
}

TEST(SharedWorld, UnversionedValuesAreDestroyedOnlyAtCommit) {
  const Census census;
  SharedWorld shared;
  auto first = shared.begin<FullAccess>();
  const Entities entities{first.spawn(Handle(0)), first.spawn(Handle(1)), first.spawn(Handle(2)),
                          first.spawn(Health{})};
  first.commit();
  shared.begin<Write<Handle>>().emplace_resource<Handle>(3);
  const Handle* address = shared.begin<Write<Handle>>().find<Handle>(entities[0]);
  const auto change = [&](Access<FullAccess> full) {
    full.get<Handle>(entities[0]).set(10);
    full.destroy(entities[0]);
    full.spawn(Handle(4));
    full.remove<Handle>(entities[1]);
    full.add(entities[2], Handle(5));
    full.add(entities[3], Handle(6));
    full.remove_resource<Handle>();
    full.compact();
    EXPECT_EQ(census.live(), 7);
  };
  auto aborted = shared.begin<FullAccess>();
  change(aborted);
  aborted.abort();
  EXPECT_EQ(census.live(), 4);
  auto writer = shared.begin<Write<Handle>>();
  EXPECT_EQ(writer.find<Handle>(entities[0]), address);
  EXPECT_EQ(address->value(), 10);
  EXPECT_EQ(writer.get<Handle>(entities[2]).value(), 2);
  EXPECT_FALSE(writer.has<Handle>(entities[3]));
  writer.resource<Handle>().set(30);
  writer.validate();
  writer.abort();
  EXPECT_EQ(shared.begin<FullAccess>().resource<Handle>().value(), 30);
  change(shared.begin<FullAccess>());
  EXPECT_EQ(census.live(), 3);
}

TEST(SharedWorld, WatchersHearOfCommitsAndRestoreHooksOfAborts) {
  World world;
  const Entity entity = world.spawn(Health{1});
  Watcher earlier = world.watch<Health>();
  int mirrored = 0;
  constexpr HookOptions options{.existing = true, .on_restore = true};
  world.on_match([&](const Health& health) { mirrored += health.value; }, options);
  world.on_unmatch([&](const Health& health) { mirrored -= health.value; }, options);
  std::optional<SharedWorld> shared(std::move(world));
  Watcher later = shared->watch<Health>(1);
  auto aborted = shared->begin<FullAccess>();
  aborted.destroy(entity);
  aborted.spawn(Health{20});
  EXPECT_EQ(mirrored, 20);
  aborted.abort();
  EXPECT_EQ(mirrored, 1);
  auto writer = shared->begin<Write<Health>>();
  writer.get<Health>(entity);
  writer.get<Health>(entity);
  EXPECT_FALSE(earlier.poll());
  writer.commit();
  EXPECT_EQ(earlier.poll(), (Change{entity, Change::modified}));
  EXPECT_EQ(later.poll(), (Change{Entity(), Change::overflow}));
  shared.reset();
  EXPECT_EQ(mirrored, 0);
}

TEST(SharedWorld, TracesCommitsAbortsAndWaits) {
  Profiler profiler;
  SharedWorld shared(World(), {.profiler = &profiler});
  shared.begin<Write<Armor>>().abort();
  const auto traced = [&](const char* text) {
    return profiler.trace().find(text) != std::string::npos;
  };
  for (int attempt = 0; attempt < 1000 && !traced("lock wait FullAccess"); ++attempt) {
    auto writer = shared.begin<Write<Armor>>();
    const std::jthread other([&] { shared.begin<FullAccess>().spawn(); });
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    writer.commit();
  }
  EXPECT_TRUE(traced("lock wait FullAccess"));
  EXPECT_TRUE(traced("commit FullAccess"));
  EXPECT_TRUE(traced("abort Write<weft::test::"));
}

TEST(SharedWorld, RestoreHooksHearOfTheUnversionedValuesThatAnAbortPutsBack) {
  World world;
  const Entities entities = spawn_each(world, 3, [](int number) { return Handle(number); });
  const Entity bare = world.spawn();
  std::multiset<int> mirror;
  constexpr HookOptions options{.existing = true, .on_restore = true};
  world.on_match([&](const Handle& handle) { mirror.insert(handle.value()); }, options);
  world.on_unmatch([&](const Handle& handle) { EXPECT_EQ(mirror.erase(handle.value()), 1U); },
                   options);
  world.on_replace([&](Entity, const Handle& old, const Handle& now) {
    mirror.erase(old.value());
    mirror.insert(now.value());
  });
  SharedWorld shared(std::move(world));
  auto full = shared.begin<FullAccess>();
  full.destroy(entities[0]);
  full.spawn(Handle(3));
  full.remove<Handle>(entities[1]);
  full.add(entities[2], Handle(4));
  full.add(bare, Handle(5));
  EXPECT_EQ(mirror, (std::multiset{3, 4, 5}));
  full.abort();
  EXPECT_EQ(mirror, (std::multiset{0, 1, 2}));
}

TEST(SharedWorld, AWatcherMadeInATransactionHearsOnlyWhatFollows) {
  SharedWorld shared;
  const Watcher earlier = shared.watch<Health>();
  auto full = shared.begin<FullAccess>();
  full.spawn(Health{});
  Watcher watcher = full.watch<Health>();
  const Entity entity = full.spawn(Health{});
  full.commit();
  EXPECT_EQ(watcher.poll(), (Change{entity, Change::added}));
  EXPECT_FALSE(watcher.poll());
}

TEST(SharedWorld, RefusesAQueryOrAWorldThatHasOutlivedItsTransaction) {
  World world;
  const Entity entity = world.spawn(Health{});
  const auto query = world.query<Health&>();
  SharedWorld shared(std::move(world));
  World& stale = shared.begin<FullAccess>().world();
  expect_error([&] { query.each([](Health&) {}); }, "outside a transaction");
  expect_error([&] { stale.spawn(Health{}); }, "outside a transaction");
  expect_error([&] { stale.get<Health>(entity); }, "outside a transaction");
}

}  // namespace
}  // namespace weft::test
