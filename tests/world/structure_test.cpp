#include <gtest/gtest.h>

#include <cstddef>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

struct Red {
  int value = 3;
};
struct Green {
  int value = 4;
};
struct Blue {};

WEFT_LAYOUT_TEST(Spawn, FlattensBundles) {
  const auto bundle = std::tuple(Health{1}, std::tuple(Cargo(2), Frozen{}));
  const Entity entity = world.spawn(bundle, Armor{3}, std::tuple());
  const Entity bare = world.spawn();
  EXPECT_TRUE((world.has<Health, Armor, Frozen, Cargo>(entity)));
  EXPECT_EQ(world.get<Health>(entity).value, 1);
  EXPECT_EQ(world.get<Cargo>(entity).value(), 2);
  EXPECT_EQ(world.get<Armor>(entity).value, 3);
  EXPECT_TRUE(world.alive(bare));
  EXPECT_FALSE(world.has<Health>(bare));
  EXPECT_EQ(world.size(), 2U);
}

WEFT_LAYOUT_TEST(Spawn, CopiesLvaluesAndMovesRvalues) {
  const Census census;
  Cargo cargo(5);
  const Entity copied = world.spawn(cargo);
  EXPECT_EQ(cargo.value(), 5);
  world.spawn(std::tuple(Cargo(6), Health{}));
  world.add(copied, Cargo(7), Armor{});
  EXPECT_EQ(census.copies(), 1);
  world.destroy_all<Cargo>();
}

WEFT_LAYOUT_TEST(Spawn, ManyEqualsOneAtATime) {
  world.spawn(Health{-1}, Armor{}, Cargo());
  World twin(world.snapshot());
  const auto make = [](auto number) {
    return std::tuple(Health{static_cast<int>(number)}, Armor{}, Cargo(static_cast<int>(number)));
  };
  world.spawn_many(0, make);
  world.spawn_many(many, make);
  world.spawn_many(1, [](std::size_t) { return Frozen{}; });
  const Entities entities = spawn_each(twin, many, make);
  twin.spawn(Frozen{});

  EXPECT_EQ(visited<>(world), visited<>(twin));
  EXPECT_EQ(visited<Armor&>(world), visited<Armor&>(twin));
  for (int number = 0; const Entity entity : entities) {
    ASSERT_EQ(world.get<Health>(entity).value, number);
    ASSERT_EQ(world.get<Cargo>(entity).value(), number++);
  }
}

WEFT_LAYOUT_TEST(Add, InsertsOrReplaces) {
  const Entity entity = world.spawn(Health{1}, Cargo(2));
  EXPECT_TRUE(world.add(entity, std::tuple(Cargo(20), Armor{30})));
  world.validate();
  EXPECT_EQ(world.get<Health>(entity).value, 1);
  EXPECT_EQ(world.get<Cargo>(entity).value(), 20);
  EXPECT_EQ(world.value<Armor>(entity).value, 30);

  EXPECT_TRUE((world.add<Health, Red, Frozen>(entity)));
  EXPECT_EQ(world.get<Health>(entity).value, 0);
  EXPECT_EQ(world.get<Red>(entity).value, 3);
  world.emplace<Cargo>(entity, 40);
  world.emplace<std::string>(entity, std::size_t{3}, 'a');
  EXPECT_EQ(world.get<Cargo>(entity).value(), 40);
  EXPECT_EQ(world.get<std::string>(entity), "aaa");
  EXPECT_EQ(world.count<Cargo>(), 1U);
}

WEFT_LAYOUT_TEST(Remove, SkipsWhatIsAbsentAndKeepsTheRest) {
  const Entity entity = world.spawn(Health{1}, Frozen{}, Cargo(2));
  EXPECT_TRUE(world.remove<Red>(entity));
  EXPECT_TRUE((world.remove<Armor, Health, Frozen>(entity)));
  world.validate();
  EXPECT_FALSE(world.has<Health>(entity) || world.has<Frozen>(entity));
  EXPECT_FALSE((world.has<Cargo, Health>(entity)));
  EXPECT_EQ(world.get<Cargo>(entity).value(), 2);
  EXPECT_TRUE(world.remove<Cargo>(entity));
  EXPECT_TRUE(world.alive(entity));
  EXPECT_TRUE(world.destroy(entity));
  EXPECT_FALSE(world.destroy(entity));
}

WEFT_LAYOUT_TEST(Get, NamesTheAbsentComponentAndItsEntity) {
  const Entity entity = spawn_each(world, 78, [](int) { return Health{}; }).back();
  const std::string index = std::to_string(entity.index());
  EXPECT_EQ(world.find<Armor>(entity), nullptr);
  expect_error(ErrorKind::absent, [&] { return world.get<Armor>(entity); }, "Armor", index);
  expect_error(ErrorKind::absent, [&] { return world.value<Armor>(entity); }, "Armor", index);
  expect_error(ErrorKind::absent, [&] { return world.snapshot().get<Red>(entity); }, "Red", index);
  static_assert(std::is_same_v<decltype(world.get<const Health>(entity)), const Health&>);
  static_assert(std::is_same_v<decltype(std::as_const(world).find<Health>(entity)), const Health*>);
}

WEFT_LAYOUT_TEST(Get, FindManyAndLookupAgreeWithFind) {
  Entities entities = spawn_each(world, many, [](int number) { return Health{number}; });
  world.add(entities[1], Frozen{});
  world.remove<Health>(entities[2]);
  world.destroy(entities[3]);
  world.spawn(Health{-1});
  entities.emplace_back();

  std::vector<const Health*> found(entities.size());
  world.find_many<Health>(entities, found);
  const Lookup<Health> lookup = world.lookup<Health>();
  for (std::size_t index = 0; index < entities.size(); ++index) {
    ASSERT_EQ(found[index], world.find<const Health>(entities[index])) << index;
    ASSERT_EQ(lookup.find(entities[index]), found[index]) << index;
  }
  EXPECT_EQ(world.lookup<Armor>().find(entities[0]), nullptr);
  found.pop_back();
  expect_error(ErrorKind::misuse, [&] { world.find_many<Health>(entities, found); }, "find_many");
}

WEFT_LAYOUT_TEST(Destroy, KeepsOtherValuesAcrossPages) {
  const Entities entities =
      spawn_each(world, many, [](int number) { return std::tuple(Cargo(number), Armor{number}); });
  for (std::size_t index = 0; index < entities.size(); index += 3) {
    world.destroy(entities[index]);
    world.add(entities[index + 1], Health{});
  }
  world.validate();
  EXPECT_EQ(world.size(), entities.size() / 3 * 2);
  for (int number = 0; const Entity entity : entities) {
    ASSERT_EQ(world.alive(entity), number % 3 != 0);
    if (world.alive(entity)) {
      ASSERT_EQ(world.get<Cargo>(entity).value(), number);
      ASSERT_EQ(world.get<Armor>(entity).value, number);
    }
    ++number;
  }
}

WEFT_LAYOUT_TEST(Destroy, AllTakesComponentsAndFilters) {
  spawn_each(world, many, [](int) { return std::tuple(Health{}, Cargo()); });
  const Entity frozen = world.spawn(Health{}, Frozen{});
  world.spawn(Health{}, Armor{});
  const Entity armored = world.spawn(Armor{7});
  const Entity bare = world.spawn();
  EXPECT_EQ((world.count<Health, With<Armor>>()), 1U);
  EXPECT_EQ(world.count<Without<Health>>(), 2U);
  EXPECT_EQ(world.destroy_all<Red>(), 0U);

  EXPECT_EQ((world.destroy_all<Health, Without<Frozen>>()), std::size_t{many} + 1);
  world.validate();
  EXPECT_TRUE(world.alive(frozen) && world.alive(bare));
  EXPECT_EQ(visited<const Armor&>(world), Entities{armored});
  EXPECT_EQ(world.count<Cargo>(), 0U);
  EXPECT_EQ(world.destroy_all<>(), 3U);
  EXPECT_EQ(world.size(), 0U);
}

WEFT_LAYOUT_TEST(Arguments, MayReferIntoAPageThatGrows) {
  Entity last = world.spawn(Cargo(8));
  for (int number = 0; number < many; ++number) {
    last = world.spawn(world.get<Cargo>(last));
  }
  EXPECT_EQ(world.get<Cargo>(last).value(), 8);

  const Entity first = world.spawn(Cargo(9), Health{});
  world.spawn_many(100,
                   [&](std::size_t) { return std::tuple(world.value<Cargo>(first), Health{}); });
  world.each([](const Cargo& cargo, With<Health>) { EXPECT_EQ(cargo.value(), 9); });
}

WEFT_LAYOUT_TEST(Arguments, MayReferToRowsThatMoveOrAreReplaced) {
  for (const bool shared : {false, true}) {
    const Entities entities = spawn_each(world, 3, [](int number) { return Cargo(number + 1); });
    const Snapshot snapshot = shared ? world.snapshot() : World().snapshot();
    world.add(entities[0], world.get<const Cargo>(entities[2]), Health{});
    world.add(entities[1], world.get<const Cargo>(entities[1]));
    world.add(entities[1], world.get<Cargo>(entities[1]), Health{});
    world.emplace<Cargo>(entities[2], world.get<const Cargo>(entities[2]));
    EXPECT_EQ(world.get<Cargo>(entities[0]).value(), 3);
    EXPECT_EQ(world.get<Cargo>(entities[1]).value(), 2);
    EXPECT_EQ(world.get<Cargo>(entities[2]).value(), 3);
  }
}

/// Logs its name when destroyed, unless it was moved from.
struct File {
  File(std::vector<std::string>& closed, std::string path) : log(&closed), name(std::move(path)) {}
  File(File&& other) noexcept
      : log(std::exchange(other.log, nullptr)), name(std::move(other.name)) {}
  File& operator=(File&&) = delete;
  ~File() {
    if (log != nullptr) {
      log->push_back(name);
    }
  }
  std::vector<std::string>* log;
  std::string name;
};

TEST(Destroy, RunsTheDestructorOnTheDestroyedValue) {
  std::vector<std::string> closed;
  World world;
  const Entity first = world.spawn(File(closed, "first"));
  const Entity second = world.spawn(File(closed, "second"));
  world.spawn(File(closed, "third"));
  world.destroy(first);
  EXPECT_EQ(closed, std::vector<std::string>{"first"});
  world.add(second, File(closed, "fourth"));
  world.remove<File>(second);
  EXPECT_EQ(closed, (std::vector<std::string>{"first", "second", "fourth"}));
}

TEST(Order, NewRowsGoLastAndTheLastRowFillsAGap) {
  World world = churned_world();
  Entities expected = spawn_each(world, many, [](int number) { return Red{number}; });
  const auto take = [&expected](std::size_t row) {
    std::swap(expected[row], expected.back());
    const Entity taken = expected.back();
    expected.pop_back();
    return taken;
  };
  world.destroy(take(0));
  world.remove<Red>(take(4095));
  const Entity moved = take(17);
  world.add(moved, Blue{});
  world.remove<Blue>(moved);
  expected.push_back(moved);
  world.add(expected[5], Red{}, ArmorIn<Storage::sparse>{});
  world.remove<Green>(expected[6]);
  EXPECT_EQ(visited<const Red&>(world), expected);
}

TEST(Order, TablesGoInTheOrderTheyFirstHeldAnEntity) {
  World world = churned_world();
  EXPECT_EQ((world.count<Red, Green>()), 0U);
  world.spawn_many(0, [](std::size_t) { return std::tuple(Red{}, Green{}); });
  const Entity early = world.spawn(Blue{}, Red{});
  const Entity wide = world.spawn(Red{});
  world.add(wide, Green{}, Blue{});
  const Entity late = world.spawn(Green{}, Red{});
  const Entity plain = world.spawn(Red{});
  EXPECT_EQ(visited<Red&>(world), (Entities{early, plain, wide, late}));

  world.destroy(early);
  world.compact();
  const Entity again = world.spawn(Red{}, Blue{});
  EXPECT_EQ(visited<Red&>(world), (Entities{again, plain, wide, late}));
}

TEST(Order, DoesNotDependOnWhichTypeWasMentionedFirst) {
  using Health = HealthIn<Storage::sparse>;
  using Armor = ArmorIn<Storage::sparse>;
  const auto play = [](World& world) {
    const Entities entities = spawn_each(world, 9, [](int) { return Health{}; });
    for (std::size_t index = entities.size(); index-- > 0;) {
      index % 2 == 0 ? world.add(entities[index], Armor{}, Red{})
                     : world.add(entities[index], Armor{}, Green{});
    }
    std::vector orders{visited<Health&, Armor&>(world), visited<AnyOf<Red, Green>>(world)};
    world.destroy_all<Health, Armor>();
    orders.push_back(spawn_each(world, 9, [](int) { return Red{}; }));
    return orders;
  };
  World first;
  World second;
  second.set_resource(Armor{});
  second.set_resource(Green{});
  EXPECT_EQ((second.query<Armor&, Green&, Red&, Health&>().count()), 0U);
  EXPECT_EQ(play(first), play(second));
}

}  // namespace
}  // namespace weft::test
