#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

struct Likes {
  int much = 0;
};
WEFT_REFLECT(Likes, much);
struct Knows {};
struct DockedAt {};
struct Owner {
  Entity entity;
};
WEFT_REFLECT(Owner, entity);
struct Serial {
  int number = 0;
};

}  // namespace
}  // namespace weft::test

template <>
struct weft::Traits<weft::test::DockedAt> {
  static constexpr auto on_target_death = TargetDeath::destroy_source;
};
template <>
struct weft::Traits<weft::test::Owner> {
  static constexpr auto index = Index::shared;
};
template <>
struct weft::Traits<weft::test::Serial> {
  static constexpr auto index = Index::unique;
};

namespace weft::test {
namespace {

Entities ends(const auto& links) { return {links.begin(), links.end()}; }

Entities spawn_bare(World& world, int count) {
  return spawn_each(world, count, [](int) { return std::tuple(); });
}

TEST(Relations, AreFoundFromBothEndsOldestFirst) {
  World world = churned_world();
  const Entities e = spawn_bare(world, 3);
  EXPECT_TRUE(world.targets<Likes>(e[0]).empty());
  EXPECT_EQ(world.find_link<Likes>(e[0], e[1]), nullptr);
  EXPECT_TRUE(world.link(e[0], e[2], Likes{1}));
  world.link(e[0], e[1], Likes{2});
  world.link(e[2], e[2], Likes{3});
  world.link(e[0], e[2], Likes{4});
  world.link<Knows>(e[1], e[0]);

  std::vector<std::pair<Entity, int>> liked;
  for (const auto [target, likes] : world.targets<Likes>(e[0]))
    liked.emplace_back(target, likes.much);
  EXPECT_EQ(liked, (std::vector{std::pair(e[2], 4), std::pair(e[1], 2)}));
  EXPECT_EQ(ends(world.sources<Likes>(e[2])), (Entities{e[0], e[2]}));
  EXPECT_NE(world.find_link<Knows>(e[1], e[0]), nullptr);
  EXPECT_EQ(world.find_link<Knows>(e[0], e[1]), nullptr);
  EXPECT_TRUE((world.has<Targets<Likes>, Sources<Knows>>(e[0])));
  EXPECT_TRUE(world.components(e[0]).empty());
  EXPECT_EQ(world.stats().tables, 1U);

  EXPECT_TRUE(world.unlink<Likes>(e[0], e[2]));
  EXPECT_FALSE(world.unlink<Likes>(e[0], e[2]));
  EXPECT_EQ(ends(world.sources<Likes>(e[2])), Entities{e[2]});
  EXPECT_EQ(world.find_link<Likes>(e[0], e[1])->much, 2);
  world.validate();
}

TEST(Relations, RefuseADeadTarget) {
  World world;
  const Entities e = spawn_bare(world, 2);
  world.destroy(e[1]);
  expect_error(ErrorKind::absent, [&] { world.link<Knows>(e[0], e[1]); }, "Knows", "not alive");
  EXPECT_FALSE(world.link<Knows>(e[1], e[0]));
  world.each([&](Entity entity, Commands& commands) {
    commands.link<Knows>(entity, e[1]);
    const Pending other = commands.spawn();
    commands.link(other, entity, Likes{5});
    commands.link<Knows>(entity, other);
    commands.unlink<Knows>(entity, other);
  });
  EXPECT_EQ(world.count<Targets<Knows>>(), 0U);
  EXPECT_EQ((*world.sources<Likes>(e[0]).begin()).data.much, 5);
}

TEST(Relations, FollowThePolicyWhenATargetDies) {
  World world = churned_world();
  const Entities e = spawn_bare(world, 6);
  world.link<DockedAt>(e[1], e[0]);
  world.link<DockedAt>(e[0], e[1]);
  world.set_parent(e[2], e[1]);
  world.link<DockedAt>(e[3], e[2]);
  world.link<DockedAt>(e[3], e[5]);
  world.link<Knows>(e[4], e[3]);
  world.link<Knows>(e[4], e[5]);
  Entities gone;
  world.on_unmatch([&](Entity entity, Navigator navigator) {
    gone.push_back(entity);
    EXPECT_EQ(navigator.targets<Knows>(e[4]).size(), 2U);
  });
  world.destroy(e[0]);
  EXPECT_EQ(gone, (Entities{e[0], e[2], e[1], e[3]}));
  EXPECT_EQ(ends(world.targets<Knows>(e[4])), Entities{e[5]});
  EXPECT_TRUE(world.sources<DockedAt>(e[5]).empty());
  world.validate();
}

WEFT_LAYOUT_TEST(Relations, AreQueryTerms) {
  const Entities e = spawn_each(world, 4, [](int i) { return Health{i}; });
  world.link(e[1], e[2], Likes{10});
  world.link(e[1], e[3], Likes{100});
  world.link(e[2], e[3], Likes{1000});
  world.each([](Health& health, Sources<Likes> fans) {
    for (const auto fan : fans) health.value += fan.data.much;
  });
  EXPECT_EQ(world.get<Health>(e[3]).value, 1103);
  EXPECT_EQ(world.get<Health>(e[1]).value, 1);
  EXPECT_EQ(visited<Targets<Likes>>(world), (Entities{e[1], e[2]}));
  EXPECT_EQ((world.count<Health, Without<Targets<Likes>, Sources<Likes>>>()), 1U);
  const Snapshot snapshot = world.snapshot();
  const auto [only] = snapshot.query<Targets<Likes>, With<Sources<Likes>>>().single();
  EXPECT_EQ(ends(only), Entities{e[3]});
}

TEST(Relations, OwnTheirDataThroughSnapshotsAndImports) {
  const Census census;
  using Cargo = TrackedIn<Storage::table>;
  World world;
  const Entities e = spawn_bare(world, 700);
  for (std::size_t i = 1; i < e.size(); ++i) world.link(e[i], e[i % 2], Cargo(static_cast<int>(i)));
  const Snapshot before = world.snapshot();
  world.destroy(e[0]);
  world.compact();
  EXPECT_EQ(world.sources<Cargo>(e[1]).size(), 350U);
  EXPECT_EQ(world.find_link<Cargo>(e[699], e[1])->value(), 699);
  world.validate();
  World unrelated;
  for (World* target : {&world, &unrelated}) {
    target->restore(before);
    EXPECT_EQ(target->find_link<Cargo>(e[698], e[0])->value(), 698);
    target->destroy(e[1]);
    target->validate();
  }
  EXPECT_EQ(before.sources<Cargo>(e[1]).size(), 350U);
  before.validate();
}

TEST(Relations, AbortWithTheirTransactionAndShowInDescribe) {
  World world;
  const Entities e = spawn_bare(world, 2);
  SharedWorld shared(std::move(world));
  shared.begin<FullAccess>().link(e[0], e[1], Likes{1});
  {
    auto tx = shared.begin<FullAccess>();
    tx.link(e[0], e[1], Likes{2});
    tx.link<Knows>(e[0], e[1]);
    EXPECT_EQ(shared.begin<Read<Likes>>().find_link<Likes>(e[0], e[1])->much, 1);
    tx.abort();
  }
  EXPECT_EQ(shared.snapshot().describe(e[0]), "entity 0v1\nLikes to: entity 1v1 {much: 1}\n");
  EXPECT_EQ(shared.begin<FullAccess>().describe(e[1]),
            "entity 1v1\nLikes from: entity 0v1 {much: 1}\n");
}

TEST(Indexes, FollowEveryChangeOfValue) {
  World world = churned_world();
  const Entities owners = spawn_bare(world, 2);
  Entities items = spawn_each(world, 3, [&](int) { return Owner{owners[0]}; });
  std::ranges::sort(items);
  EXPECT_EQ(world.entities_with(Owner{owners[0]}), items);
  const Snapshot before = world.snapshot();
  world.add(items[0], Owner{owners[1]}, Knows{});
  world.remove<Owner>(items[1]);
  EXPECT_EQ(world.entity_with(Owner{owners[0]}), items[2]);
  EXPECT_EQ(world.entities_with(Owner{owners[1]}), Entities{items[0]});
  world.destroy(items[2]);
  EXPECT_EQ(world.entity_with(Owner{owners[0]}), Entity());
  world.validate();
  world.restore(before);
  EXPECT_EQ(world.entities_with(Owner{owners[0]}), items);
  static_assert(std::is_same_v<decltype(world.get<Owner>(items[0])), const Owner&>);
  expect_error([&] { return world.edit(items[0], "Owner"); }, "indexed", "add");
}

TEST(Indexes, RefuseADuplicateUniqueKeyAndChangeNothing) {
  World world;
  world.spawn_many(2000, [](std::size_t i) { return Serial{static_cast<int>(i)}; });
  const Entity seventh = world.entity_with(Serial{7});
  const Entity other = world.entity_with(Serial{8});
  expect_error([&] { world.spawn(Serial{7}, Knows{}); }, "duplicate", "Serial", "entity 7v1");
  expect_error([&] { world.add(other, Knows{}, Serial{7}); }, "duplicate");
  expect_error(
      [&] { world.spawn_many(9, [](std::size_t i) { return Serial{i < 8 ? -int(i) - 1 : 0}; }); },
      "duplicate");
  EXPECT_TRUE(world.add(seventh, Serial{7}));
  EXPECT_EQ(world.count<Knows>(), 0U);
  EXPECT_EQ(world.get<Serial>(other).number, 8);
  EXPECT_EQ(world.entity_with(Serial{-1}), Entity());
  EXPECT_EQ(world.spawn(), Entity::from_bits(std::uint64_t{1} << 32 | 2000));
  world.validate();

  SharedWorld shared(std::move(world));
  shared.begin<FullAccess>().set(seventh, Serial{-7});
  EXPECT_EQ(shared.begin<Read<Serial>>().entity_with(Serial{-7}), seventh);
}

TEST(Indexes, ReplaceAValueThatAHookIsShown) {
  World world;
  const Entity entity = world.spawn(Name{"a name too long to be stored inline"});
  std::string was;
  world.on_replace([&](Entity, const Name& old, const Name& now, Navigator navigator) {
    was = old.text;
    EXPECT_EQ(navigator.entity_with(now), entity);
    EXPECT_EQ(navigator.entity_with(old), Entity());
  });
  world.add(entity, Name{""});
  EXPECT_EQ(was, "a name too long to be stored inline");
  world.validate();
}

TEST(Paths, LeadToEveryEntityWhateverItsName) {
  World world;
  Entities all;
  const auto child = [&](Entity parent, auto... name) {
    all.push_back(world.spawn(Name{name}...));
    world.set_parent(all.back(), parent);
    return all.back();
  };
  const Entity car = child({}, "car");
  const Entity wheel = child(car, "wheel");
  const Entity twin = child(car, "wheel");
  const Entity odd = child(child(car), "#1/2\\ø");
  child(child({}, "bus"), "wheel");
  child(wheel, "");
  child(wheel, "car");
  EXPECT_EQ(world.find_path("car/wheel"), wheel);
  EXPECT_EQ(world.find_path("/car//wheel/"), wheel);
  EXPECT_EQ(world.find_path("wheel", car), wheel);
  EXPECT_EQ(world.path(twin), "car/#2v1");
  EXPECT_EQ(world.path(odd), "car/#3v1/\\#1\\/2\\\\ø");
  for (const Entity entity : all) EXPECT_EQ(world.find_path(world.path(entity)), entity);
  for (const char* path :
       {"", "wheel", "car/door", "#2v1", "car/#2v2", "car/#", "car/#2v1x", "\\"}) {
    EXPECT_EQ(world.find_path(path), Entity()) << path;
  }
}

TEST(Uuids, RoundTripAsTextAndAreUnique) {
  const Uuid known{0x0123456789abcdefU, 0xfedcba9876543210U};
  EXPECT_EQ(known.text(), "01234567-89ab-cdef-fedc-ba9876543210");
  EXPECT_EQ(Uuid::parse("01234567-89AB-CDEF-fedc-ba9876543210"), known);
  for (const char* text :
       {"", "01234567-89ab-cdef-fedc-ba987654321g", "01234567089ab-cdef-fedc-ba9876543210"}) {
    EXPECT_FALSE(Uuid::parse(text)) << text;
  }
  Random random(1);
  const Uuid drawn = Uuid::random(random);
  EXPECT_EQ(drawn.text()[14], '4');
  EXPECT_EQ(drawn.low >> 62, 2U);
  World world;
  const Entity entity = world.spawn(drawn);
  world.spawn(Uuid::random(random));
  EXPECT_EQ(world.entity_with(drawn), entity);
  expect_error([&] { world.spawn(drawn); }, "duplicate", "Uuid");
}

}  // namespace
}  // namespace weft::test
