#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <map>
#include <random>
#include <span>
#include <string>
#include <tuple>
#include <vector>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

using Changes = std::vector<Change>;
using Health = HealthIn<Storage::table>;
constexpr auto added = Change::added;
constexpr auto removed = Change::removed;
constexpr auto modified = Change::modified;

Changes poll_all(Watcher& watcher) {
  Changes changes;
  while (const auto change = watcher.poll()) changes.push_back(*change);
  return changes;
}

Changes all_as(Change::Kind kind, const Entities& entities) {
  Changes changes;
  for (const Entity entity : entities) changes.push_back({entity, kind});
  return changes;
}

}  // namespace

WEFT_LAYOUT_TEST(Watcher, ReportsEachKindOfChangeInOrder) {
  const Entity early = world.spawn(Health{});
  Watcher health = world.template watch<Health>();
  Watcher lives = world.template watch<Entity>();
  const Entity late = world.spawn(Armor{});
  world.add(late, Health{1});
  world.add(late, Frozen{});
  world.template get<Health>(early);
  static_cast<void>(world.template get<const Health>(late));
  world.add(late, Health{2});
  world.each([](Mut<Health> value) {
    if (value.read().value == 2) value.write();
  });
  world.each([](Health*, With<Armor>) {});
  world.each([](const Health&) {});
  world.template remove<Health>(early);
  world.template remove<Health>(early);
  world.template destroy_all<Armor>();
  EXPECT_EQ(poll_all(health), (Changes{{late, added},
                                       {early, modified},
                                       {late, modified},
                                       {late, modified},
                                       {late, modified},
                                       {early, removed},
                                       {late, removed}}));
  EXPECT_EQ(poll_all(lives), (Changes{{late, added}, {late, removed}}));
}

WEFT_LAYOUT_TEST(Watcher, ReportsAParallelPassInRowOrder) {
  struct Heal {
    void each(Health& health, const Armor&) const { ++health.value; }
  };
  Watcher watcher = world.template watch<Health>();
  world.spawn_many(many, [](std::size_t) { return std::tuple(Health{}, Armor{}); });
  const Entities order = visited<const Health&, const Armor&>(world);
  EXPECT_EQ(poll_all(watcher), all_as(added, order));
  ThreadPool pool(3);
  const Schedule<Heal> schedule;
  for (int tick = 0; tick < 3; ++tick) {
    schedule.run(world, pool);
    EXPECT_EQ(poll_all(watcher), all_as(modified, order));
  }
}

WEFT_LAYOUT_TEST(Diff, AgreesWithComparingEveryEntity) {
  std::mt19937 random(7);
  Entities entities = spawn_each(world, many, [](int) { return Health{}; });
  const auto values_in = [](const Snapshot& snapshot) {
    std::map<Entity, int> values;
    snapshot.each([&](Entity entity, const Health& health) { values[entity] = health.value; });
    return values;
  };
  for (const int steps : {0, 1, 2, 3, 40, 400}) {
    const Snapshot before = world.snapshot();
    for (int step = 0; step < steps; ++step) {
      const Entity entity = entities[random() % entities.size()];
      const auto choice = random() % 6;
      if (choice == 0) world.destroy(entity);
      if (choice == 1) entities.push_back(world.spawn(Health{}, Armor{}));
      if (choice == 2) world.template remove<Health>(entity);
      if (choice == 3) world.add(entity, Frozen{});
      if (choice >= 4) world.add(entity, Health{static_cast<int>(random() % 2)});
    }
    const Snapshot after = world.snapshot();
    const auto old = values_in(before);
    const auto now = values_in(after);
    Diff expected;
    for (const auto& [entity, value] : now) {
      if (!old.contains(entity)) expected.added.push_back(entity);
      if (old.contains(entity) && old.at(entity) != value) expected.modified.push_back(entity);
    }
    for (const auto& [entity, value] : old) {
      if (!now.contains(entity)) expected.removed.push_back(entity);
    }
    World unrelated;
    unrelated.restore(after);
    for (const Diff& found :
         {diff<Health>(before, after), diff<Health>(before, unrelated.snapshot())}) {
      EXPECT_EQ(found.added, expected.added);
      EXPECT_EQ(found.removed, expected.removed);
      EXPECT_EQ(found.modified, expected.modified);
    }
    EXPECT_EQ(diff<Frozen>(before, after).added, diff<Frozen>(after, before).removed);
  }
  EXPECT_EQ(diff<Frozen>({}, world.snapshot()).added.size(), world.template count<Frozen>());
  EXPECT_EQ(diff<Entity>(world.snapshot(), {}).removed.size(), world.size());
}

namespace {

TEST(Watcher, EachHasItsOwnPlaceAndItsOwnOverflow) {
  Watcher slow;
  EXPECT_FALSE(slow.poll());
  World world;
  expect_error([&] { return world.watch<Health>(0); }, "capacity");
  Watcher quick = world.watch<Health>(4);
  slow = world.watch<Health>(4);
  Entities entities = spawn_each(world, 4, [](int) { return Health{}; });
  EXPECT_EQ(poll_all(quick), all_as(added, entities));
  EXPECT_EQ(slow.poll(), (Change{entities[0], added}));
  entities = spawn_each(world, 2, [](int) { return Health{}; });
  EXPECT_EQ(poll_all(quick), all_as(added, entities));
  EXPECT_EQ(poll_all(slow), (Changes{{Entity(), Change::overflow}}));
  world.destroy(entities[0]);
  world = World();
  EXPECT_EQ(poll_all(slow), (Changes{{entities[0], removed}}));
}

TEST(Watcher, StopsWhenDestroyedAndStartsAfreshWhenMadeAgain) {
  World world;
  const Entity entity = world.spawn(Health{});
  for (int round = 0; round < 2; ++round) {
    world.get<Health>(entity);
    world.destroy(world.spawn(Health{}));
    Watcher watcher = world.watch<Health>();
    World(world.snapshot()).destroy(entity);
    world.get<Health>(entity);
    EXPECT_EQ(poll_all(watcher), (Changes{{entity, modified}}));
  }
}

TEST(Watcher, ReportsARestoreAsADiff) {
  World world;
  const Entities old = spawn_each(world, 3, [](int number) { return Health{number}; });
  const Snapshot before = world.snapshot();
  world.get<Health>(old[1]).value = 9;
  const Entity extra = world.spawn(Health{}, UnversionedTracked());
  world.destroy(old[0]);
  Watcher health = world.watch<Health>();
  Watcher handles = world.watch<UnversionedTracked>();
  Watcher lives = world.watch<Entity>();
  world.restore(before);
  EXPECT_EQ(poll_all(health), (Changes{{extra, removed}, {old[0], added}, {old[1], modified}}));
  EXPECT_EQ(poll_all(handles), (Changes{{extra, removed}}));
  EXPECT_EQ(poll_all(lives), (Changes{{extra, removed}, {old[0], added}}));
}

TEST(Watcher, ReportsEffects) {
  struct Life {
    using Effect = int;
    static Life apply(const Life& life, std::span<const int>) { return life; }
    int points = 0;
  };
  struct Hit {
    void each(Entity entity, With<Health>, Effects<Life> hits) const { hits.send(entity, 1); }
  };
  World world;
  world.spawn(Life{});
  const Entity target = world.spawn(Life{}, Health{});
  Watcher watcher = world.watch<Life>();
  Schedule<Hit>().run(world);
  EXPECT_EQ(poll_all(watcher), (Changes{{target, modified}}));
}

TEST(Watcher, TakesATypeWhoseEqualityIsOnlyClaimed) {
  struct Path : std::vector<std::pair<int, Health>> {};
  World world;
  const Snapshot before = world.snapshot();
  const Entity entity = world.spawn(Path{});
  Watcher watcher = world.watch<Path>();
  world.restore(before);
  EXPECT_EQ(poll_all(watcher), (Changes{{entity, removed}}));
}

struct Counted {
  static inline int comparisons = 0;
  bool operator==(const Counted& other) const {
    ++comparisons;
    return name == other.name;
  }
  std::string name;
  int cache = 0;
};

TEST(Diff, UsesEqualityAndSkipsSharedPages) {
  World world;
  const Entities entities = spawn_each(world, 3 * many, [](int) { return Counted{}; });
  const Snapshot before = world.snapshot();
  world.get<Counted>(entities[0]).cache = 1;
  world.get<Counted>(entities[1]).name = "new";
  Counted::comparisons = 0;
  EXPECT_EQ(diff<Counted>(before, world.snapshot()).modified, Entities{entities[1]});
  EXPECT_LE(Counted::comparisons, 4096);
}

TEST(Diff, IgnoresPaddingAndAnUntouchedNaN) {
  struct Inner {
    char letter;
    int number;
  };
  struct Padded {
    char letter;
    double number;
    unsigned flags : 3;
    Inner inner[2];
    Entity link;
  };
  World world;
  const Entities entities = spawn_each(world, 6, [](int) { return Padded{}; });
  const auto fill = [&](int garbage) {
    world.each([&](Padded& padded) {
      std::memset(static_cast<void*>(&padded), garbage, sizeof(padded));
      padded.letter = padded.inner[0].letter = padded.inner[1].letter = 'a';
      padded.inner[0].number = padded.inner[1].number = 1;
      padded.number = std::numeric_limits<double>::quiet_NaN();
      padded.flags = 1;
      padded.link = {};
    });
  };
  fill(0);
  const Snapshot before = world.snapshot();
  fill(0xff);
  EXPECT_TRUE(diff<Padded>(before, world.snapshot()).empty());
  world.get<Padded>(entities[1]).letter = 'b';
  world.get<Padded>(entities[2]).number = 1;
  world.get<Padded>(entities[3]).flags = 5;
  world.get<Padded>(entities[4]).inner[1].number = 1 << 30;
  world.get<Padded>(entities[5]).link = entities[0];
  EXPECT_EQ(diff<Padded>(before, world.snapshot()).modified,
            Entities(entities.begin() + 1, entities.end()));
}

}  // namespace
}  // namespace weft::test
