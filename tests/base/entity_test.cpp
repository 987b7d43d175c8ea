#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <iomanip>
#include <set>
#include <sstream>
#include <string>
#include <type_traits>
#include <unordered_set>
#include <vector>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

static_assert(sizeof(Entity) == 8);
static_assert(std::is_trivially_copyable_v<Entity>);
static_assert(std::is_base_of_v<std::exception, Error>);
static_assert(std::is_nothrow_copy_constructible_v<Error>);

struct Harbor;

struct Ship {
  Ref<Harbor> home;
};

struct Harbor {
  int berths = 0;
};

TEST(Entity, RoundTripsThroughItsBits) {
  World world = churned_world();
  const Entity entity = world.spawn();
  EXPECT_NE(entity, Entity{});
  EXPECT_EQ(Entity::from_bits(entity.bits()), entity);
  EXPECT_EQ(Entity::from_bits(Entity{}.bits()), Entity{});
}

TEST(Entity, IsAKeyOfOrderedAndHashedSets) {
  World world;
  Entities entities;
  for (int round = 0; round < 50; ++round) {
    entities.push_back(world.spawn());
    entities.push_back(world.spawn());
    world.destroy(entities.back());
  }
  EXPECT_EQ(std::set<Entity>(entities.begin(), entities.end()).size(), 100U);
  EXPECT_EQ(std::unordered_set<Entity>(entities.begin(), entities.end()).size(), 100U);
}

TEST(Entity, ARecycledSlotHasANewGeneration) {
  World world;
  const Entity first = world.spawn();
  world.destroy(first);
  const Entity second = world.spawn();
  EXPECT_EQ(second.index(), first.index());
  EXPECT_GT(second.generation(), first.generation());
  EXPECT_FALSE(world.alive(first));
  EXPECT_TRUE(world.alive(second));
}

WEFT_LAYOUT_TEST(Entity, DeadNullAndForgedHandlesTouchNothing) {
  const Entity replaced = world.spawn(Health{1});
  world.destroy(replaced);
  const Entity owner = world.spawn(Health{2}, Frozen{});
  const Entity vacated = world.spawn(Health{3});
  world.destroy(vacated);

  Entities handles{Entity{}, replaced, vacated, Entity::from_bits(UINT64_MAX)};
  for (unsigned bit = 0; bit < 64; ++bit) {
    handles.push_back(Entity::from_bits(owner.bits() ^ (std::uint64_t{1} << bit)));
    handles.push_back(Entity::from_bits(vacated.bits() + (std::uint64_t{1} << bit)));
  }
  const Snapshot snapshot = world.snapshot();
  for (const Entity handle : handles) {
    if (handle == owner) {
      continue;
    }
    SCOPED_TRACE(handle.bits());
    EXPECT_FALSE(world.alive(handle) || snapshot.alive(handle));
    EXPECT_FALSE(world.has<Health>(handle) || world.has<Frozen>(handle));
    EXPECT_TRUE(world.find<Health>(handle) == nullptr && snapshot.find<Health>(handle) == nullptr);
    EXPECT_FALSE(world.add(handle, Armor{4}, Cargo(5)));
    EXPECT_FALSE(world.remove<Health>(handle));
    EXPECT_FALSE(world.destroy(handle));
    expect_error(ErrorKind::absent, [&] { return world.get<Health>(handle); }, "Health");
  }
  EXPECT_EQ(world.size(), 1U);
  EXPECT_EQ(world.get<Health>(owner).value, 2);
  EXPECT_FALSE(world.has<Armor>(owner));
}

/// An entity in a slot that has only `left` generations to go.
Entity spawn_in_an_old_slot(World& world, std::int32_t left) {
  const Entity young = world.spawn(Harbor{});
  world.destroy(young);
  detail::slot_at(detail::head_of(world).state, young.index()).generation =
      ~(detail::max_generation - left - 1);
  return world.spawn(Harbor{});
}

TEST(Entity, ASlotIsRetiredWhenItsGenerationsRunOut) {
  for (const bool in_batches : {false, true}) {
    World world;
    Entities issued{spawn_in_an_old_slot(world, 2)};
    for (int round = 0; round < 5; ++round) {
      world.destroy(issued.back());
      if (in_batches) {
        world.spawn_many(1, [](std::size_t) { return Harbor{}; });
      } else {
        world.spawn(Harbor{});
      }
      world.validate();
      EXPECT_TRUE(std::ranges::none_of(issued, [&](Entity old) { return world.alive(old); }));
      issued.push_back(visited<Harbor&>(world).at(0));
      EXPECT_NE(issued.back().generation(), 0U);
      EXPECT_EQ(issued.back().index() == issued.front().index(), round < 2);
    }
  }
}

TEST(Entity, ASlotSpentInAnAbandonedTimelineIsRetiredByAFreshRestore) {
  World world;
  const Entity old = spawn_in_an_old_slot(world, 1);
  const Snapshot start = world.snapshot();
  world.destroy(old);
  EXPECT_EQ(world.spawn(Harbor{}).index(), old.index());
  world.restore(start, Ids::fresh);
  EXPECT_TRUE(world.destroy(old));
  EXPECT_NE(world.spawn(Harbor{}).index(), old.index());
  world.validate();
}

TEST(Entity, TheLimitIsAnErrorThatChangesNothing) {
  World world({.max_entities = 3});
  const Entities entities = spawn_each(world, 2, [](int number) { return Harbor{number}; });
  World twin(world.snapshot());

  expect_error(
      ErrorKind::limit, [&] { world.spawn_many(2, [](std::size_t) { return Harbor{}; }); },
      "max_entities");
  EXPECT_EQ(world.size(), 2U);
  EXPECT_EQ(world.spawn(), twin.spawn());
  expect_error(ErrorKind::limit, [&] { return world.spawn(Harbor{}); }, "max_entities", "3");
  expect_error(ErrorKind::limit, [&] { return twin.spawn(); }, "max_entities");
  world.validate();

  world.destroy(entities[0]);
  EXPECT_TRUE(world.alive(world.spawn(Harbor{})));
  EXPECT_EQ(world.size(), 3U);
}

TEST(Entity, AnAbsurdBatchIsALimitError) {
  World world;
  world.spawn(Harbor{});
  expect_error(ErrorKind::limit,
               [&] { world.spawn_many(SIZE_MAX, [](std::size_t) { return Harbor{}; }); });
  EXPECT_EQ(world.size(), 1U);
  world.validate();
}

TEST(Ref, FollowsItsEntityThroughMovesAndVersions) {
  World world = churned_world();
  const Entity harbor = world.spawn(Harbor{4});
  const Entity ship = world.spawn(Ship{Ref<Harbor>(harbor)});
  const Snapshot snapshot = world.snapshot();
  const Ref<Harbor> home = world.get<const Ship>(ship).home;
  EXPECT_EQ(home.entity(), harbor);

  world.add(harbor, std::string("Lisbon"));
  ASSERT_NE(home.find(world), nullptr);
  home.find(world)->berths = 5;
  EXPECT_EQ(world.get<Harbor>(harbor).berths, 5);
  EXPECT_EQ(home.find(snapshot)->berths, 4);
}

TEST(Ref, FindsNothingOnceItsComponentOrEntityIsGone) {
  World world;
  const Entity harbor = world.spawn(Harbor{4});
  const Ref<Harbor> home(harbor);
  world.remove<Harbor>(harbor);
  EXPECT_EQ(home.find(world), nullptr);
  world.destroy(harbor);
  world.spawn(Harbor{9});
  EXPECT_EQ(home.find(world), nullptr);
  EXPECT_EQ(Ref<Harbor>().entity(), Entity{});
  EXPECT_EQ(Ref<Harbor>().find(world), nullptr);
}

TEST(Entity, PrintsAsMessagesNameIt) {
  World world;
  world.spawn();
  world.destroy(world.spawn());
  std::ostringstream text;
  text << world.spawn() << ' ' << Entity();
  EXPECT_EQ(text.str(), "1v2 null");
  text.str("");
  text << std::hex << std::left << std::setw(8) << detail::make_entity(26, 17)
       << Entity::from_bits(~std::uint64_t{0});
  EXPECT_EQ(text.str(), "26v17   4294967295v4294967295");
}

}  // namespace
}  // namespace weft::test
