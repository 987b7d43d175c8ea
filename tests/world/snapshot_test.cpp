#include <gtest/gtest.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>
#include <weft/weft.hpp>

#include "support/layouts.hpp"

namespace weft::test {
namespace {

using Contents = std::vector<std::tuple<Entity, int, int>>;

/// Every entity in pass order with its values, where -1 stands for an absent one.
template <class Armor, class Cargo, class Source>
Contents contents(const Source& source) {
  Contents rows;
  source.each([&rows](Entity entity, const Armor* armor, const Cargo* cargo) {
    rows.emplace_back(entity, armor != nullptr ? armor->value : -1,
                      cargo != nullptr ? cargo->value() : -1);
  });
  return rows;
}

template <class Armor, class Cargo>
Entities populate(World& world, int count) {
  return spawn_each(world, count,
                    [](int number) { return std::tuple(Armor{number}, Cargo(number)); });
}

WEFT_LAYOUT_TEST(Snapshot, HasTheReadingMembersOfAWorld) {
  const Entity entity = world.spawn(Health{1}, Frozen{});
  const Entity other = world.spawn(Health{2});
  const Snapshot snapshot = world.snapshot();
  world.destroy_all<Health>();
  EXPECT_EQ(snapshot.size(), 2U);
  EXPECT_EQ(snapshot.tick_count(), 0U);
  EXPECT_TRUE(snapshot.alive(other));
  EXPECT_TRUE((snapshot.has<Health, Frozen>(entity)));
  EXPECT_EQ(snapshot.find<Health>(entity), &snapshot.get<Health>(entity));
  EXPECT_EQ(snapshot.value<Health>(other).value, 2);
  EXPECT_EQ(snapshot.find<Armor>(entity), nullptr);
  EXPECT_EQ((snapshot.count<Health, Without<Frozen>>()), 1U);
  EXPECT_EQ(std::get<0>(snapshot.query<const Health&, With<Frozen>>().single()).value, 1);
}

// Every kind of write reaches the first row, the last one, or the room after it. The three sizes
// end in a small first page, a full page and a partly filled later page.
WEFT_LAYOUT_TEST(Snapshot, NoKindOfWriteReachesIt) {
  using Write = std::function<void(World&, Entity)>;
  const std::vector<Write> writes{
      [](World& target, Entity entity) { target.get<Cargo>(entity).set(-7); },
      [](World& target, Entity entity) { target.find<Armor>(entity)->value = -7; },
      [](World& target, Entity entity) { target.add(entity, Cargo(-7), Armor{-7}); },
      [](World& target, Entity entity) { target.add(entity, Health{}, Frozen{}); },
      [](World& target, Entity entity) { target.remove<Armor>(entity); },
      [](World& target, Entity entity) { target.destroy(entity); },
      [](World& target, Entity) { target.spawn(Armor{-7}, Cargo(-7)); },
      [](World& target, Entity) { target.each([](Cargo& cargo) { cargo.set(-7); }); },
      [](World& target, Entity) { target.each([](Mut<Armor> armor) { ++armor.write().value; }); },
      [](World& target, Entity) { target.destroy_all<Cargo>(); },
  };
  for (const int count : {3, 4096, 4099}) {
    world.destroy_all<>();
    const Entities entities = populate<Armor, Cargo>(world, count);
    const Contents before = contents<Armor, Cargo>(world);
    const Snapshot snapshot = world.snapshot();
    for (std::size_t index = 0; index < writes.size(); ++index) {
      SCOPED_TRACE(testing::Message() << "write " << index << " among " << count);
      world.restore(snapshot);
      writes[index](world, entities.front());
      writes[index](world, entities.back());
      world.validate();
      ASSERT_TRUE((contents<Armor, Cargo>(world) != before || world.count<Frozen>() == 2));
      ASSERT_EQ((snapshot.count<AnyOf<Health, Frozen>>()), 0U);
      ASSERT_EQ((contents<Armor, Cargo>(snapshot)), before);
    }
  }
}

WEFT_LAYOUT_TEST(Snapshot, SharesAgainAPageThatTheWorldHadMadeItsOwn) {
  const Entities entities = populate<Armor, Cargo>(world, many);
  std::vector<Snapshot> history;
  for (int step = 0; step < 4; ++step) {
    world.get<Cargo>(entities.front()).set(step);
    world.get<Cargo>(entities.back()).set(step);
    history.push_back(world.snapshot());
  }
  // The first write takes back the list of pages, which must not vouch for the other page.
  world.get<Cargo>(entities.front()).set(-7);
  world.get<Cargo>(entities.back()).set(-7);
  for (int step = 0; const Snapshot& snapshot : history) {
    EXPECT_EQ(snapshot.get<Cargo>(entities.front()).value(), step);
    EXPECT_EQ(snapshot.get<Cargo>(entities.back()).value(), step++);
  }
}

WEFT_LAYOUT_TEST(Snapshot, DroppingANewerOneLeavesAnOlderOneProtected) {
  const Entities entities = populate<Armor, Cargo>(world, many);
  const Snapshot older = world.snapshot();
  world.get<Cargo>(entities.front()).set(-7);
  EXPECT_EQ(world.snapshot().get<Cargo>(entities.front()).value(), -7);
  world.get<Cargo>(entities.back()).set(-7);
  EXPECT_EQ(older.get<Cargo>(entities.back()).value(), many - 1);
}

WEFT_LAYOUT_TEST(Snapshot, AConstReferenceStaysReadableAfterItsPageIsReplaced) {
  const Entities entities = populate<Armor, Cargo>(world, 3);
  std::optional<Snapshot> snapshot = world.snapshot();
  const Cargo& neighbour = world.get<const Cargo>(entities[1]);
  world.get<Cargo>(entities[0]).set(-7);
  snapshot.reset();
  EXPECT_EQ(neighbour.value(), 1);
}

WEFT_LAYOUT_TEST(Snapshot, ALookupStaysReadableAfterItsPagesAreReplaced) {
  const Entities entities = populate<Armor, Cargo>(world, 3);
  std::optional<Snapshot> snapshot = world.snapshot();
  const Lookup<Cargo> lookup = world.lookup<Cargo>();
  world.get<Cargo>(entities[0]).set(-7);
  snapshot.reset();
  EXPECT_EQ(lookup.find(entities[1])->value(), 1);
}

WEFT_LAYOUT_TEST(Snapshot, DroppingItDuringAPassFreesNothingThatThePassReads) {
  populate<Armor, Cargo>(world, many);
  std::optional<Snapshot> snapshot = world.snapshot();
  int unchanged = 0;
  world.each([&](Entity entity, Cargo& cargo, const Armor& armor, Lookup<Cargo> original) {
    cargo.set(-7);
    snapshot.reset();
    unchanged += original.find(entity)->value() == armor.value ? 1 : 0;
  });
  EXPECT_EQ(unchanged, many);
}

WEFT_LAYOUT_TEST(Snapshot, HoldingItNeverChangesWhatAPassSeesOfItsOwnWrites) {
  const Entities entities = populate<Armor, Cargo>(world, many);
  const auto play = [&entities](World& target) {
    int seen = 0;
    target.each([&](Entity entity, Armor& armor) {
      target.get<Armor>(entities.back()).value += entity == entities.front() ? 5 : 0;
      seen = armor.value;
    });
    // The inner pass replaces a page that the outer one is about to reach.
    target.each([&](Entity entity, Cargo& cargo) {
      if (entity == entities.front()) {
        target.each([](Cargo& other) { other.set(1); });
      }
      seen += cargo.value();
    });
    return seen;
  };
  const Snapshot held = world.snapshot();
  World unshared;
  unshared.restore(held);
  EXPECT_EQ(play(unshared), 2 * many + 4);
  EXPECT_EQ(play(world), 2 * many + 4);
}

WEFT_LAYOUT_TEST(Fork, AndItsOriginNeverSeeEachOther) {
  const Entities entities = populate<Armor, Cargo>(world, many);
  World left(world.snapshot());
  World right(left.snapshot());
  const std::vector<World*> worlds{&world, &left, &right};
  for (int mark = 0; World * each : worlds) {
    each->get<Cargo>(entities.front()).set(mark);
    each->get<Armor>(entities.back()).value = mark;
    each->spawn(Armor{mark}, Cargo(mark));
    ++mark;
  }
  for (int mark = 0; const World* each : worlds) {
    each->validate();
    const Contents rows = contents<Armor, Cargo>(*each);
    EXPECT_EQ(rows.front(), std::tuple(entities.front(), 0, mark));
    EXPECT_EQ(rows[many - 1], std::tuple(entities.back(), mark, many - 1));
    EXPECT_EQ(rows.back(), std::tuple(visited<>(world).back(), mark, mark));
    ++mark;
  }
}

WEFT_LAYOUT_TEST(Restore, ReplaysTheSameIdsOrderAndValues) {
  const Entities entities = populate<Armor, Cargo>(world, 40);
  world.destroy(entities[3]);
  world.destroy(entities[30]);
  const Snapshot start = world.snapshot();
  const auto play = [&entities](World& target) {
    target.add(entities[9], Health{});
    target.remove<Armor>(entities[1]);
    target.destroy(entities[0]);
    populate<Armor, Cargo>(target, 5);
    return std::pair(contents<Armor, Cargo>(target), visited<Armor&>(target));
  };
  const auto first_time = play(world);

  world.restore(start);
  world.remove<Armor>(entities[2]);
  world.spawn(Frozen{}, 0.5);
  world.destroy_all<Cargo>();
  world.compact();
  world.restore(start, Ids::exact);
  world.validate();
  EXPECT_EQ(play(world), first_time);
  World fork(start);
  EXPECT_EQ(play(fork), first_time);
}

WEFT_LAYOUT_TEST(Restore, WithFreshIdsNeverReissuesAnAbandonedOne) {
  const Entities entities = populate<Armor, Cargo>(world, 6);
  world.destroy(entities[5]);
  const Snapshot start = world.snapshot();
  const Contents before = contents<Armor, Cargo>(start);
  std::set<Entity> issued(entities.begin(), entities.end());
  for (int attempt = 0; attempt < 4; ++attempt) {
    // The slot of a revived entity was also used in the abandoned timeline.
    world.destroy(entities[0]);
    for (int round = 0; round < 3; ++round) {
      const Entities batch = populate<Armor, Cargo>(world, 600 * (attempt % 2) + 2);
      for (const Entity entity : batch) {
        ASSERT_TRUE(issued.insert(entity).second) << "attempt " << attempt;
      }
      world.destroy(batch.front());
    }
    world.restore(start, Ids::fresh);
    world.compact();
    world.validate();
    ASSERT_EQ((contents<Armor, Cargo>(world)), before);
  }
}

WEFT_LAYOUT_TEST(Restore, CopiesFromAnUnrelatedWorld) {
  world.spawn(std::string("met first here"), Health{}, Cargo());
  auto query = world.query<const Armor&>();
  EXPECT_EQ(query.count(), 0U);
  Contents expected;
  Entity next;
  {
    World stranger = churned_world({}, 2);
    stranger.destroy(populate<Armor, Cargo>(stranger, many)[8]);
    stranger.set_resource(Cargo(5));
    world.restore(stranger.snapshot());
    expected = contents<Armor, Cargo>(stranger);
    next = stranger.spawn();
  }
  world.validate();
  EXPECT_EQ((contents<Armor, Cargo>(world)), expected);
  EXPECT_EQ(world.resource<Cargo>().value(), 5);
  EXPECT_EQ(world.count<Health>(), 0U);
  EXPECT_EQ(query.count(), expected.size());
  EXPECT_EQ(world.spawn(), next);
}

struct Red {
  int value = 0;
};
struct Green {
  double value = 0;
};
struct Blue {
  std::string value;
};

TEST(Restore, CachesFollowATableThatChangesPlace) {
  World world;
  const Entity first = world.spawn(Red{1});
  const Entity second = world.spawn(Red{2});
  const Snapshot start = world.snapshot();
  auto greens = world.query<Entity, const Green&>();
  world.add(first, Green{0.5});
  EXPECT_EQ(std::get<0>(greens.single()), first);
  const Snapshot green_timeline = world.snapshot();

  // As many tables as before, but another one is now second.
  world.restore(start);
  world.add(first, Blue{"blue"});
  EXPECT_EQ(greens.count(), 0U);
  world.add(second, Green{1.5});
  world.validate();
  EXPECT_EQ(std::get<1>(greens.single()).value, 1.5);
  EXPECT_EQ(visited<Red&>(world), (Entities{first, second}));

  world.restore(green_timeline);
  world.add(second, Blue{"late"});
  world.validate();
  EXPECT_EQ(std::get<1>(greens.single()).value, 0.5);
  EXPECT_EQ(world.get<Blue>(second).value, "late");
}

TEST(Restore, TakesASiblingForksTablesInItsOrder) {
  World world;
  World sibling(world.snapshot());
  world.spawn(Red{}, Green{});
  world.spawn(Red{}, Blue{});
  auto reds = world.query<const Red&>();
  EXPECT_EQ(reds.count(), 2U);
  const Entity blue = sibling.spawn(Red{}, Blue{});
  const Entity green = sibling.spawn(Red{}, Green{});

  world.restore(sibling.snapshot());
  const Entity late = world.spawn(Red{}, Blue{});
  world.validate();
  EXPECT_EQ(visited<const Red&>(world), (Entities{blue, late, green}));
  EXPECT_EQ(reds.count(), 3U);
  EXPECT_EQ(sibling.size(), 2U);
}

WEFT_LAYOUT_TEST(Compact, ChangesNoResultAndNoSnapshot) {
  const Entities entities = populate<Armor, Cargo>(world, many);
  world.destroy(world.spawn(Health{}, Armor{}));
  const Snapshot full = world.snapshot();
  const Contents before = contents<Armor, Cargo>(full);
  for (std::size_t index = 5; index < entities.size(); ++index) {
    world.destroy(entities[index]);
  }
  World twin(world.snapshot());
  world.compact();
  world.validate();
  for (World* each : {&world, &twin}) {
    each->spawn(Armor{1}, 0.5);
    each->spawn(Health{}, Armor{2});
    populate<Armor, Cargo>(*each, many);
  }
  EXPECT_EQ((contents<Armor, Cargo>(world)), (contents<Armor, Cargo>(twin)));
  EXPECT_EQ(visited<Armor&>(world), visited<Armor&>(twin));
  EXPECT_EQ((contents<Armor, Cargo>(full)), before);
}

}  // namespace
}  // namespace weft::test
