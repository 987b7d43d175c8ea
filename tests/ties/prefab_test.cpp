#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <tuple>
#include <vector>
#include <weft/weft.hpp>

#include "support/counting_resource.hpp"
#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

struct Hull {
  int armour = 0;
};
WEFT_REFLECT(Hull, armour);
struct Aim {
  int range = 0;
  Entity at;
  Ref<Hull> mount;
};
WEFT_REFLECT(Aim, range, at, mount);
struct Squad {
  std::optional<Entity> leader;
  std::vector<Aim> aims;
  std::vector<Squad> wings;
};
WEFT_REFLECT(Squad, leader, aims, wings);
struct Escorts {
  Entity via;
};
WEFT_REFLECT(Escorts, via);

struct MeshFile {
  std::string path;
};
struct Mesh {
  std::size_t size = 0;
};
struct Recipe {
  int armour = 0;
};
struct Handle {
  int number = 0;
};

}  // namespace
}  // namespace weft::test

template <>
struct weft::Traits<weft::test::Recipe> {
  static test::Hull on_construct(const test::Recipe& recipe) { return {2 * recipe.armour}; }
};
template <>
struct weft::Traits<weft::test::Handle> {
  static constexpr auto storage = Storage::unversioned;
};

namespace weft::test {
namespace {

/// A ship with two guns, which refer to each other, to the ship and to something outside it.
Entity build_ship(World& world, Entity outside) {
  const Entity ship = world.spawn(Hull{5}, Name{"ship"});
  const Entity left = world.spawn(Aim{1, outside, Ref<Hull>(ship)});
  const Entity right = world.spawn(Aim{2, left, Ref<Hull>(ship)});
  world.add(ship, Squad{left, {}, {Squad{outside, {Aim{3, right, {}}}, {}}}});
  world.set_parent(right, ship);
  world.set_parent(left, ship);
  world.link(left, right, Escorts{ship});
  world.link(ship, outside, Escorts{outside});
  world.link(ship, right, Escorts{});
  return ship;
}

void expect_ship(const World& world, Entity ship, Entity outside) {
  const Entities guns = world.children(ship);
  ASSERT_EQ(guns.size(), 2U);
  const Entity right = guns[0];
  const Entity left = guns[1];
  EXPECT_EQ(world.get<Aim>(left).range, 1);
  EXPECT_EQ(world.get<Aim>(left).at, outside);
  EXPECT_EQ(world.get<Aim>(right).at, left);
  EXPECT_EQ(world.get<Aim>(right).mount.entity(), ship);
  EXPECT_EQ(world.get<Squad>(ship).leader, left);
  EXPECT_EQ(world.get<Squad>(ship).wings[0].leader, outside);
  EXPECT_EQ(world.get<Squad>(ship).wings[0].aims[0].at, right);
  const Sources<Escorts> escorts = world.sources<Escorts>(right);
  EXPECT_EQ(Entities(escorts.begin(), escorts.end()), (Entities{left, ship}));
  EXPECT_EQ(world.find_link<Escorts>(left, right)->via, ship);
  EXPECT_EQ(world.find_link<Escorts>(ship, outside)->via, outside);
  world.validate();
}

TEST(Prefabs, CloneCopiesASubtreeAndPointsItAtItself) {
  World world = churned_world();
  const Entity outside = world.spawn();
  const Entity ship = build_ship(world, outside);
  world.set_parent(ship, outside);
  world.add(ship, Uuid{1, 2}, Handle{1});
  world.link(outside, ship, Escorts{});
  for (int i = 0; i < 3; ++i) {
    const Entity copy = world.clone(ship);
    expect_ship(world, copy, outside);
    EXPECT_EQ(world.parent(copy), Entity());
    EXPECT_EQ(world.get<Name>(copy).text, "ship");
    EXPECT_FALSE(world.has<Uuid>(copy) || world.has<Handle>(copy) ||
                 world.has<Sources<Escorts>>(copy));
  }
  expect_ship(world, ship, outside);
  EXPECT_EQ(world.size(), 13U);
}

TEST(Prefabs, InstancesLackTheTagAndTakeOverrides) {
  World world;
  const Entity outside = world.spawn();
  const Entity ship = build_ship(world, outside);
  const Entity prefab = world.make_prefab(ship);
  world.destroy(ship);
  EXPECT_EQ(world.count<Prefab>(), 3U);
  EXPECT_EQ(world.count<Aim>(), 0U);

  const Entity plain = world.instantiate(prefab);
  const Entity special =
      world.instantiate<Mesh>(prefab, Hull{9}, std::tuple(Uuid{1, 1}, Handle{4}));
  expect_ship(world, special, outside);
  EXPECT_EQ(world.get<Hull>(plain).armour, 5);
  EXPECT_EQ(world.get<Hull>(special).armour, 9);
  EXPECT_TRUE((world.has<Mesh, Uuid, Handle>(special)));
  EXPECT_EQ(world.count<Aim>(), 4U);
  EXPECT_TRUE(world.has<Prefab>(world.clone(prefab)));
}

WEFT_LAYOUT_TEST(Prefabs, InstancesFollowChangesToThePrefab) {
  const Entity prefab = world.spawn(Prefab{}, Health{1}, Frozen{});
  for (int i = 0; i < many; ++i) {
    world.get<Health>(prefab).value = i;
    const Entity instance = world.instantiate(prefab, Armor{-i});
    ASSERT_EQ(world.get<Health>(instance).value + world.get<Armor>(instance).value, 0);
  }
  world.set_parent(world.spawn(Prefab{}, Cargo(3)), prefab);
  world.remove<Frozen>(prefab);
  const Entity instance = world.instantiate(prefab, Armor{});
  EXPECT_FALSE(world.has<Frozen>(instance));
  EXPECT_EQ(world.get<Cargo>(world.first_child(instance)).value(), 3);
}

WEFT_LAYOUT_TEST(Prefabs, HiddenEntitiesMatchOnlyQueriesThatNameTheirTags) {
  const Entity plain = world.spawn(Health{});
  const Entity prefab = world.spawn(Health{}, Prefab{});
  const Entity disabled = world.spawn(Health{}, Disabled{});
  const Entity both = world.spawn(Health{}, Prefab{}, Disabled{});
  EXPECT_EQ(visited<const Health&>(world), Entities{plain});
  EXPECT_EQ(visited<>(world), Entities{plain});
  EXPECT_EQ((visited<const Health&, With<Prefab>>(world)), Entities{prefab});
  EXPECT_EQ((visited<const Health&, const Disabled*>(world)), (Entities{plain, disabled}));
  EXPECT_EQ((visited<AnyOf<Prefab, Disabled>>(world)), (Entities{prefab, disabled, both}));
  EXPECT_EQ((world.query<const Health&, const Prefab*, const Disabled*>().count()), 4U);
  EXPECT_EQ(world.snapshot().count<Health>(), 1U);
  EXPECT_EQ(world.destroy_all<Health>(), 1U);
  EXPECT_EQ(world.size(), 3U);
}

struct Repair {
  void each(Hull& hull) const { ++hull.armour; }
};

TEST(Prefabs, DisablingEndsAMatchForHooksAndSystems) {
  World world;
  int matching = 0;
  world.on_match([&](const Hull&) { ++matching; });
  world.on_unmatch([&](const Hull&) { --matching; });
  const Entity entity = world.instantiate(world.spawn(Prefab{}, Hull{}));
  EXPECT_EQ(matching, 1);
  Schedule<Repair> schedule;
  schedule.run(world);
  world.add<Disabled>(entity);
  EXPECT_EQ(matching, 0);
  schedule.run(world);
  EXPECT_NE(world.describe(entity, schedule).find("hidden by weft::Disabled"), std::string::npos);
  world.remove<Disabled>(entity);
  EXPECT_EQ(matching, 1);
  EXPECT_EQ(world.get<Hull>(entity).armour, 1);
}

TEST(Prefabs, HooksAndWatchersSeeAWholeInstance) {
  World world;
  const Entity outside = world.spawn();
  const Entity prefab = world.make_prefab(build_ship(world, outside));
  Watcher watcher = world.watch<Aim>();
  int seen = 0;
  world.on_match([&](Entity ship, const Hull& hull, Commands& commands) {
    expect_ship(world, ship, outside);
    ++seen;
    if (hull.armour == 1) commands.instantiate(prefab, Hull{2});
  });
  const Entity instance = world.instantiate(prefab, Hull{1});
  EXPECT_EQ(seen, 2);
  EXPECT_EQ(world.get<Hull>(instance).armour, 1);
  EXPECT_EQ(watcher.poll(), (Change{world.first_child(instance), Change::added}));
}

TEST(Prefabs, ConstructHooksTurnAComponentIntoOthers) {
  World world;
  world.set_resource(Hull{100});
  world.on_construct([](const MeshFile& file, Res<const Hull> scale) {
    return std::tuple(Mesh{file.path.size() * static_cast<std::size_t>(scale->armour)}, Recipe{4});
  });
  const Entity prefab = world.spawn(Prefab{}, MeshFile{"ship"});
  EXPECT_FALSE(world.has<Mesh>(prefab));
  const Entity instance = world.instantiate(prefab, Disabled{});
  EXPECT_EQ(world.get<Mesh>(instance).size, 400U);
  EXPECT_EQ(world.get<Hull>(instance).armour, 8);
  EXPECT_FALSE(world.has<MeshFile>(instance) || world.has<Recipe>(instance));
  EXPECT_EQ(world.get<Mesh>(world.instantiate(prefab, MeshFile{"x"})).size, 100U);
}

WEFT_LAYOUT_TEST(Prefabs, ComponentListsWorkWhereTuplesDo) {
  ComponentList list;
  list.add<Frozen>(Health{1}, std::tuple(Cargo(2), Hull{3})).add(Health{4});
  list.edit("Hull")["armour"].set(30);
  EXPECT_EQ(list.size(), 4U);
  EXPECT_EQ(list.find<Armor>(), nullptr);
  expect_error([&] { return list.edit("Sail"); }, "Sail");

  const Entity first = world.spawn(Hull{0}, list, Armor{5});
  EXPECT_EQ(world.get<Hull>(first).armour, 30);
  EXPECT_TRUE((world.has<Frozen, Armor>(first)));
  EXPECT_EQ(world.get<Health>(world.spawn(list, Health{6})).value, 6);
  EXPECT_TRUE(list.remove<Frozen>());
  list.find<Health>()->value = 7;
  world.add(first, list);
  EXPECT_EQ(world.get<Health>(first).value, 7);
  EXPECT_EQ(world.get<Cargo>(world.instantiate(world.spawn(Prefab{}), list)).value(), 2);
  world.each([&](const Armor&, Commands& commands) { commands.spawn(ComponentList().add(list)); });
  world.compact();
  world.spawn(ComponentList());
  EXPECT_EQ(world.count<Cargo>(), 4U);
  EXPECT_EQ(list.find<Cargo>()->value(), 2);
}

TEST(Prefabs, MergeTakesAWorldBuiltOnAnotherThread) {
  World level;
  Entity outside;
  Entity ship;
  Entity lost;
  std::thread([&] {
    const Entity dead = level.spawn();
    level.destroy(dead);
    outside = level.spawn(Uuid{7, 7}, Disabled{});
    ship = build_ship(level, outside);
    lost = level.spawn(Aim{0, dead, {}});
  }).join();

  World world;
  build_ship(world, world.spawn());
  const EntityMap copies = world.merge(level);
  EXPECT_EQ(copies.size(), 5U);
  expect_ship(world, copies[ship], copies[outside]);
  EXPECT_EQ(world.entity_with(Uuid{7, 7}), copies[outside]);
  EXPECT_EQ(world.get<Aim>(copies[lost]).at, Entity());
  EXPECT_EQ(copies[level.get<Aim>(lost).at], Entity());

  expect_error([&] { world.merge(level.snapshot()); }, "duplicate", "Uuid");
  EXPECT_EQ(world.size(), 9U);
  world.remove<Uuid>(copies[outside]);
  const EntityMap again = world.merge(world);
  expect_ship(world, again[copies[ship]], again[copies[outside]]);
  EXPECT_EQ(world.merge(Snapshot()).size(), 0U);
}

TEST(Prefabs, RefuseWhatCannotBeCopied) {
  World world(WorldOptions{.max_entities = 5});
  const Entity ship = build_ship(world, world.spawn());
  expect_error(ErrorKind::limit, [&] { world.clone(ship); }, "max_entities");
  expect_error(ErrorKind::absent, [&] { world.instantiate(Entity()); }, "instantiate", "not alive");
  const Entity gun = world.first_child(ship);
  world.add(gun, std::make_unique<int>(1));
  expect_error([&] { world.clone(gun); }, "unique_ptr", "cannot be copied");
  EXPECT_EQ(*world.get<std::unique_ptr<int>>(world.instantiate(gun, std::make_unique<int>(2))), 2);
}

/// Everything about a world that its users can see.
std::string portrait(const World& world) {
  std::string text;
  world.each([&](Entity entity, const Prefab*) { text += world.describe(entity); });
  World fork(world.snapshot());
  for (int i = 0; i < 4; ++i) text += fork.describe(fork.spawn());
  return text;
}

TEST(Prefabs, NothingChangesWhenMemoryRunsOut) {
  World level;
  build_ship(level, level.spawn(Uuid{1, 1}));
  CountingResource memory;
  World world(WorldOptions{.memory = &memory});
  const Entity outside = world.spawn();
  const Entity ship = build_ship(world, outside);
  const std::function<void()> changes[] = {
      [&] { world.make_prefab(ship); },
      [&] { world.instantiate(ship, ComponentList().add(Mesh{})); },
      [&] { world.merge(level); },
      [&] { world.set_parent(world.first_child(ship), outside); },
      [&] { world.link(outside, outside, Escorts{}); },
      [&] { world.unlink<Escorts>(ship, outside); },
      [&] { world.add(ship, Name{"wreck"}); },
      [&] { world.destroy(ship); },
      [&] { world.destroy_all<>(); },
  };
  for (const auto& change : changes) {
    const std::string before = portrait(world);
    std::size_t allowed = 0;
    for (bool done = false; !done; ++allowed) {
      const Snapshot held = world.snapshot();
      world.compact();
      memory.fail_after(allowed);
      try {
        change();
        done = true;
      } catch (const Error& error) {
        EXPECT_EQ(error.kind(), ErrorKind::memory);
      }
      memory.stop_failing();
      world.validate();
      ASSERT_EQ(portrait(world) != before, done) << &change - changes << " after " << allowed;
    }
    EXPECT_GT(allowed, 1U);
  }
}

TEST(Prefab, AConstructHookIsDoneBeforeTheNextCommandOfACascade) {
  struct Label {
    const char* text;
  };
  World world;
  world.on_construct([](const Label& label) { return Name{label.text}; });
  const Entity prefab = world.spawn(Prefab{}, Label{"first"});
  world.on_match([&](With<Hull>, Commands& commands) {
    commands.add(commands.instantiate(prefab), Label{"second"});
  });
  world.spawn(Hull{});
  EXPECT_TRUE(world.find_path("second"));
  EXPECT_EQ(world.count<Label>(), 0U);
}

}  // namespace
}  // namespace weft::test
