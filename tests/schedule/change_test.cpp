// Which rows a pass picks: Added, Changed, Mut and budgets. And what sorting does to them.
#include <gtest/gtest.h>

#include <algorithm>
#include <weft/weft.hpp>

#include "support/layouts.hpp"
#include "support/shuffle.hpp"

namespace weft::test {
namespace {

/// Reports the entities that it visits as events.
template <class... Terms>
struct Report {
  void each(Entity entity, Out<Entity> out, Terms...) const { out.emit(entity); }
};
template <class... Terms>
struct Seldom : Report<Terms...> {
  static constexpr int every = 15;
};
template <std::size_t Budget, class... Terms>
struct Slowly : Report<Terms...> {
  static constexpr std::size_t budget = Budget;
};

Entities sorted(Entities entities) {
  std::ranges::sort(entities);
  return entities;
}

template <class... Items>
Entities tick_in_order(World& world) {
  ShuffledExecutor executor(world.tick_count());
  Schedule<Items...>().run(world, executor);
  const auto events = world.last_events<Entity>();
  return {events.begin(), events.end()};
}

template <class... Items>
Entities tick(World& world) {
  return sorted(tick_in_order<Items...>(world));
}

template <class T>
Entities spawn_numbered(World& world, int count) {
  return spawn_each(world, count, [](int number) { return T{number}; });
}

WEFT_LAYOUT_TEST(Changed, IsAddingReplacingOrWriteAccess) {
  using Watch = Report<Changed<Health>>;
  const Entities all = spawn_numbered<Health>(world, many);
  EXPECT_EQ(tick<Watch>(world), sorted(all));
  EXPECT_EQ(tick<Watch>(world), Entities{});

  world.get<Health>(all[1]);
  world.add(all[many - 1], Health{});
  const Entity born = world.spawn(Health{});
  EXPECT_EQ(world.get<const Health>(all[2]).value, 2);
  EXPECT_EQ(tick<Watch>(world), sorted({all[1], all[many - 1], born}));

  world.each([](const Health&) {});
  EXPECT_EQ(tick<Watch>(world), Entities{});
  world.each([](Health*) {});
  EXPECT_EQ(tick<Watch>(world).size(), all.size() + 1);
}

WEFT_LAYOUT_TEST(Changed, FollowsRowsThatMove) {
  using Watch = Report<Changed<Health>>;
  const Entities all = spawn_numbered<Health>(world, many);
  tick<Watch>(world);
  world.get<Health>(all.back());
  world.get<Health>(all[5]);
  world.destroy(all[0]);
  world.destroy(all[1]);
  world.add(all[5], Armor{});
  world.add(all[6], Armor{});
  EXPECT_EQ(tick<Watch>(world), sorted({all[5], all.back()}));

  world.each([](Health&, With<Armor>) {});
  world.remove<Armor>(all[5]);
  world.add(all[7], Armor{});
  EXPECT_EQ(tick<Watch>(world), sorted({all[5], all[6]}));

  world.each([](Health&, Without<Armor>) {});
  world.remove<Armor>(all[6]);
  world.destroy(all[2]);
  world.compact();
  Entities rest(all.begin() + 3, all.end());
  std::erase(rest, all[6]);
  std::erase(rest, all[7]);
  EXPECT_EQ(tick<Watch>(world), sorted(rest));
}

WEFT_LAYOUT_TEST(Added, IsOnlyGainingTheComponent) {
  using Watch = Report<Added<Health>>;
  const Entities all = spawn_numbered<Health>(world, 6);
  EXPECT_EQ(tick<Watch>(world), sorted(all));
  world.add(all[0], Health{9});
  world.get<Health>(all[1]);
  world.add(all[2], Armor{});
  world.remove<Health>(all[3]);
  world.add(all[3], Health{});
  world.destroy(all[4]);
  const Entity reborn = world.spawn(Health{});
  world.remove<Health>(world.spawn(Health{}));
  EXPECT_EQ(tick<Watch>(world), sorted({all[3], reborn}));
  world.spawn_many(many, [](std::size_t) { return Health{}; });
  EXPECT_EQ(tick<Watch>(world).size(), std::size_t{many});
}

WEFT_LAYOUT_TEST(Added, ServesTags) {
  using Gained = Report<Added<Frozen>>;
  using Touched = Report<Changed<Frozen>>;
  const Entities all = spawn_numbered<Health>(world, 3);
  world.add<Frozen>(all[0]);
  EXPECT_EQ(tick<Gained>(world), Entities{all[0]});
  EXPECT_EQ(tick<Touched>(world), Entities{all[0]});
  world.add<Frozen>(all[0]);
  world.add<Frozen>(all[1]);
  EXPECT_EQ(tick<Gained>(world), Entities{all[1]});
  EXPECT_EQ(tick<Touched>(world), sorted({all[0], all[1]}));
  world.remove<Health>(all[0]);
  EXPECT_EQ(tick<Touched>(world), Entities{});
}

template <class Health>
struct RaiseThousands {
  void each(Mut<Health> health) const {
    if (health.read().value % 1000 == 0) ++health.write().value;
  }
};

WEFT_LAYOUT_TEST(Mut, CountsOnlyWrites) {
  using Watch = Report<Changed<Health>>;
  const Entities all = spawn_numbered<Health>(world, many);
  tick<Watch>(world);
  const Snapshot before = world.snapshot();
  EXPECT_EQ((tick<RaiseThousands<Health>, Watch>(world)),
            sorted({all[0], all[1000], all[2000], all[3000], all[4000]}));
  EXPECT_EQ(world.value<Health>(all[4000]).value, 4001);
  EXPECT_EQ(before.value<Health>(all[4000]).value, 4000);
}

WEFT_LAYOUT_TEST(Changed, LeavesOutThePassesOwnWrites) {
  using Watch = Report<Changed<Health>, Health&>;
  const Entities all = spawn_numbered<Health>(world, many);
  EXPECT_EQ(tick<Watch>(world).size(), all.size());
  EXPECT_EQ(tick<Watch>(world), Entities{});
}

struct Bystander {
  void each(Entity) const {}
};
template <class Health>
struct TouchAfterwards : Report<Changed<Health>> {
  void finish(const Query<Health&>& all) const {
    all.each([](Health&) {});
  }
};
template <class Health>
struct ReplaceByCommand {
  void each(Entity entity, Changed<Health>, Commands& commands, Out<Entity> out) const {
    commands.add(entity, Health{});
    out.emit(entity);
  }
};

WEFT_LAYOUT_TEST(Changed, CountsWhatTheSystemDoesAfterItsPass) {
  const Entities all = spawn_numbered<Health>(world, 1);
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ((tick<TouchAfterwards<Health>, Bystander>(world)), all);
  }
  for (int round = 0; round < 3; ++round) EXPECT_EQ(tick<ReplaceByCommand<Health>>(world), all);
}

template <class Health>
struct ReportFromQuery {
  void start(const Query<Entity, Changed<Health>, Health&>& changed, Out<Entity> out) const {
    changed.each([&](Entity entity, Health&) { out.emit(entity); });
  }
};

WEFT_LAYOUT_TEST(Changed, ServesTheQueryOfAMember) {
  using Watch = ReportFromQuery<Health>;
  const Entities all = spawn_numbered<Health>(world, 3);
  EXPECT_EQ(tick<Watch>(world), sorted(all));
  EXPECT_EQ(tick<Watch>(world), Entities{});
  world.get<Health>(all[1]);
  EXPECT_EQ(tick<Watch>(world), Entities{all[1]});
}

WEFT_LAYOUT_TEST(Changed, ASeldomSystemMissesNothing) {
  using Watch = Seldom<Changed<Health>>;
  const Entities all = spawn_numbered<Health>(world, 20);
  tick<Watch>(world);
  for (std::size_t number = 1; number < 15; ++number) {
    world.get<Health>(all[number]);
    EXPECT_EQ(tick<Watch>(world), Entities{});
  }
  EXPECT_EQ(tick<Watch>(world), sorted({all.begin() + 1, all.begin() + 15}));
}

template <class Health>
struct OnEvenTicks : Report<Changed<Health>> {
  [[nodiscard]] bool start(Tick now) const { return now.count % 2 == 0; }
};

WEFT_LAYOUT_TEST(Changed, WaitsForAPassThatStartSkipped) {
  const Entities all = spawn_numbered<Health>(world, 2);
  tick<OnEvenTicks<Health>>(world);
  world.get<Health>(all[1]);
  EXPECT_EQ(tick<OnEvenTicks<Health>>(world), Entities{});
  EXPECT_EQ(tick<OnEvenTicks<Health>>(world), Entities{all[1]});
}

WEFT_LAYOUT_TEST(Changed, IsRolledBackForkedAndReset) {
  using Watch = Report<Changed<Health>>;
  const Entities all = spawn_numbered<Health>(world, 3);
  const Snapshot unwatched = world.snapshot();
  tick<Watch>(world);
  world.get<Health>(all[0]);
  const Snapshot pending = world.snapshot();
  world.get<Health>(all[1]);
  EXPECT_EQ(tick<Watch>(world), sorted({all[0], all[1]}));
  world.restore(pending);
  EXPECT_EQ(tick<Watch>(world), Entities{all[0]});
  World fork(pending);
  EXPECT_EQ(tick<Watch>(fork), Entities{all[0]});
  World stranger;
  stranger.restore(pending);
  EXPECT_EQ(tick<Watch>(stranger), Entities{all[0]});
  Schedule<Watch>().template reset<Watch>(world);
  EXPECT_EQ(tick<Watch>(world), sorted(all));
  world.restore(unwatched);
  EXPECT_EQ(tick<Watch>(world), sorted(all));
  world.get<Health>(all[2]);
  EXPECT_EQ(tick<Watch>(world), Entities{all[2]});
}

WEFT_LAYOUT_TEST(Changed, ALoopThatBreaksMarksOnlyWhatItReached) {
  using Watch = Report<Changed<Health>>;
  const Entities all = spawn_numbered<Health>(world, many);
  tick<Watch>(world);
  for (auto [health] : world.query<Health&>()) {
    if (health.value == 2) break;
  }
  EXPECT_EQ(tick<Watch>(world), sorted({all[0], all[1], all[2]}));
}

WEFT_LAYOUT_TEST(Budget, GoesOnAndStartsOverInTheTickAfterTheLastRow) {
  using Walk = Slowly<1500, const Health&>;
  const Entities all = spawn_numbered<Health>(world, many);
  for (int lap = 0; lap < 2; ++lap) {
    EXPECT_EQ(tick_in_order<Walk>(world), Entities(all.begin(), all.begin() + 1500));
    const Snapshot midway = world.snapshot();
    tick<Walk>(world);
    world.restore(midway);
    EXPECT_EQ(tick_in_order<Walk>(world), Entities(all.begin() + 1500, all.begin() + 3000));
    EXPECT_EQ(tick_in_order<Walk>(world), Entities(all.begin() + 3000, all.end()));
  }
}

WEFT_LAYOUT_TEST(Budget, CountsMatchesAndSurvivesAShrinkingWorld) {
  using Walk = Slowly<2, const Health&, Without<Frozen>>;
  const Entities all =
      spawn_each(world, 9, [](int number) { return std::tuple{Health{number}, Frozen{}}; });
  for (const std::size_t number : {1U, 3U, 5U, 7U}) world.remove<Frozen>(all[number]);
  EXPECT_EQ(tick_in_order<Walk>(world), (Entities{all[1], all[3]}));
  EXPECT_EQ(tick_in_order<Walk>(world), (Entities{all[5], all[7]}));
  EXPECT_EQ(tick_in_order<Walk>(world), (Entities{all[1], all[3]}));
  for (std::size_t number = 2; number < all.size(); ++number) world.destroy(all[number]);
  EXPECT_EQ(tick_in_order<Walk>(world), Entities{all[1]});
}

WEFT_LAYOUT_TEST(Budget, RowsNotYetReachedStayChangedThoughTheyMove) {
  using Walk = Slowly<2, Changed<Health>, Health&>;
  const Entities all = spawn_numbered<Health>(world, 7);
  EXPECT_EQ(tick_in_order<Walk>(world), (Entities{all[0], all[1]}));
  world.destroy(all[0]);
  world.add(all[3], Armor{});
  world.get<Health>(all[1]);
  Entities seen;
  for (int round = 0; round < 6; ++round) {
    const Entities some = tick<Walk>(world);
    EXPECT_LE(some.size(), 2U);
    seen.insert(seen.end(), some.begin(), some.end());
  }
  EXPECT_EQ(sorted(seen), sorted({all.begin() + 1, all.end()}));
}

WEFT_LAYOUT_TEST(Budget, ReportsEachAdditionOnce) {
  using Walk = Slowly<2, Added<Health>>;
  const Entities all = spawn_numbered<Health>(world, 3);
  EXPECT_EQ(tick_in_order<Walk>(world), (Entities{all[0], all[1]}));
  EXPECT_EQ(tick<Walk>(world), Entities{all[2]});
  EXPECT_EQ(tick<Walk>(world), Entities{});
  world.destroy(all[0]);
  const Entity reborn = world.spawn(Health{});
  EXPECT_EQ(tick<Walk>(world), Entities{reborn});
  Schedule<Walk>().template reset<Walk>(world);
  EXPECT_EQ(tick<Walk>(world).size(), 2U);
}

TEST(Sort, IsStableAcrossPagesAndLeavesSnapshotsAndChangesAlone) {
  using Health = HealthIn<Storage::table>;
  using Armor = ArmorIn<Storage::sparse>;
  using Watch = Report<Changed<Health>>;
  const Census census;
  World world = churned_world();
  const Entities all = spawn_each(world, many, [](int number) {
    return std::tuple{Health{number * 7 % 10}, Tracked(number), Armor{number}};
  });
  const Entities few = spawn_each(world, 2, [](int number) { return Health{-number}; });
  tick<Watch>(world);
  world.get<Health>(all[9]);
  world.each([](Health&, Without<Tracked>) {});
  const Snapshot before = world.snapshot();
  const Entities unsorted = visited<With<Health>>(world);

  world.sort<Health>([](const Health& health) { return health.value; });

  Entities expected;
  for (int key = 0; key < 10; ++key) {
    for (const Entity entity : all) {
      if (before.get<Health>(entity).value == key) expected.push_back(entity);
    }
  }
  expected.insert(expected.end(), {few[1], few[0]});
  EXPECT_EQ(visited<With<Health>>(world), expected);
  EXPECT_EQ(visited<With<Health>>(before), unsorted);
  world.each([&](Entity entity, const Tracked& cargo, const Armor& armor) {
    EXPECT_EQ(entity, all[static_cast<std::size_t>(cargo.value())]);
    EXPECT_EQ(armor.value, before.get<Tracked>(entity).value());
  });
  EXPECT_EQ(tick<Watch>(world), sorted({all[9], few[0], few[1]}));
  world.validate();
}

}  // namespace
}  // namespace weft::test
