#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <vector>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

struct Gravity {
  int value = 0;
};

Entities sorted(Entities entities) {
  std::ranges::sort(entities);
  return entities;
}

/// Spawns one entity for each subset of the three components: bit 0 of its position stands for
/// `Health`, bit 1 for `Armor` and bit 2 for `Frozen`.
template <class Health, class Armor, class Frozen>
Entities spawn_every_subset(World& world) {
  Entities entities;
  for (unsigned bits = 0; bits < 8; ++bits) {
    entities.push_back(world.spawn(Gravity{static_cast<int>(bits)}));
    if ((bits & 1U) != 0) {
      world.add(entities.back(), Health{static_cast<int>(bits)});
    }
    if ((bits & 2U) != 0) {
      world.add(entities.back(), Armor{static_cast<int>(bits)});
    }
    if ((bits & 4U) != 0) {
      world.add(entities.back(), Frozen{});
    }
  }
  return entities;
}

template <class... Terms>
std::vector<int> subsets_matching(World& world) {
  std::vector<int> subsets;
  for (const Entity entity : visited<Terms...>(world)) {
    subsets.push_back(world.get<const Gravity>(entity).value);
  }
  EXPECT_EQ((world.query<Entity, Terms...>().count()), subsets.size());
  std::ranges::sort(subsets);
  return subsets;
}

WEFT_LAYOUT_TEST(Term, ComponentsAndFiltersChooseTheMatches) {
  spawn_every_subset<Health, Armor, Frozen>(world);
  using Subsets = std::vector<int>;
  EXPECT_EQ(subsets_matching<const Health*>(world), (Subsets{0, 1, 2, 3, 4, 5, 6, 7}));
  EXPECT_EQ((subsets_matching<Health&, const Armor&>(world)), (Subsets{3, 7}));
  EXPECT_EQ((subsets_matching<With<Health, Frozen>>(world)), (Subsets{5, 7}));
  EXPECT_EQ((subsets_matching<Without<Health, Frozen>>(world)), (Subsets{0, 2}));
  EXPECT_EQ((subsets_matching<AnyOf<Health, Armor>>(world)), (Subsets{1, 2, 3, 5, 6, 7}));
  EXPECT_EQ((subsets_matching<Mut<Armor>, Without<Health>>(world)), (Subsets{2, 6}));
  EXPECT_EQ((subsets_matching<AnyOf<Health, Armor>, AnyOf<Frozen, double>, Without<char>>(world)),
            (Subsets{5, 6, 7}));
  EXPECT_EQ((subsets_matching<Health*, With<double>>(world)), Subsets{});
}

WEFT_LAYOUT_TEST(Term, AnOptionalIsNullExactlyWhereAbsent) {
  const Entities entities = spawn_every_subset<Health, Armor, Frozen>(world);
  const Snapshot before = world.snapshot();
  world.each([](const Gravity& bits, Health* health, const Armor* armor) {
    EXPECT_EQ(health != nullptr, bits.value % 2 == 1);
    EXPECT_EQ(armor != nullptr, bits.value / 2 % 2 == 1);
    if (health != nullptr && armor != nullptr) {
      health->value += armor->value;
    }
  });
  EXPECT_EQ(world.get<Health>(entities[7]).value, 14);
  EXPECT_EQ(world.get<Health>(entities[5]).value, 5);
  EXPECT_EQ(before.get<Health>(entities[7]).value, 7);
}

WEFT_LAYOUT_TEST(Term, EachRowGetsItsOwnValuesAcrossPages) {
  const Entities entities = spawn_each(world, many, [](int number) { return Health{number}; });
  for (int number = many - 1; number >= 0; --number) {
    world.add(entities[static_cast<std::size_t>(number)], Armor{number}, Cargo());
  }
  world.each([](Cargo& cargo, const Armor& armor, Mut<Health> health) {
    cargo.set(armor.value + health.read().value);
    if (armor.value % 2 == 0) {
      health.write().value = -1;
    }
  });
  for (int number = 0; const Entity entity : entities) {
    ASSERT_EQ(world.get<Cargo>(entity).value(), 2 * number);
    ASSERT_EQ(world.get<Health>(entity).value, number % 2 == 0 ? -1 : number);
    ++number;
  }
}

TEST(Term, ATableTermGivesRowOrderEvenBesideARareSparseOne) {
  using Health = HealthIn<Storage::table>;
  using Armor = ArmorIn<Storage::sparse>;
  World world = churned_world();
  const Entities rows = spawn_each(world, many, [](int) { return Health{}; });
  const Entity later_table = world.spawn(Health{}, Gravity{}, Armor{});
  for (const std::size_t row : {4100U, 2U, 900U}) {
    world.add(rows[row], Armor{});
  }
  const Entities expected{rows[2], rows[900], rows[4100], later_table};
  EXPECT_EQ((visited<Armor&, Health&>(world)), expected);
  EXPECT_EQ((visited<Armor&, With<Health>>(world)), expected);
}

WEFT_LAYOUT_TEST(Term, ResReadsAndWritesAResource) {
  spawn_each(world, 4, [](int number) { return Health{number}; });
  world.set_resource(Armor{10});
  expect_error(
      ErrorKind::absent, [&] { world.each([](Health&, Res<const Gravity>) {}); }, "Gravity");
  world.set_resource(Gravity{});
  const Snapshot before = world.snapshot();
  world.each([](const Health& health, Res<const Armor> bonus, Res<Gravity> total) {
    total->value += health.value + (*bonus).value;
  });
  EXPECT_EQ(world.resource<Gravity>().value, 46);
  EXPECT_EQ(before.resource<Gravity>().value, 0);
}

WEFT_LAYOUT_TEST(Term, LookupSeesOtherEntitiesAsThePassBegan) {
  Entity previous;
  for (int number = 0; number < many; ++number) {
    previous = world.spawn(Health{number}, Armor{number}, Ref<Health>(previous));
  }
  world.each([](Health& health, const Ref<Health>& link, Lookup<Health> others) {
    const Health* other = others.find(link.entity());
    health.value = other != nullptr ? other->value : -1;
  });
  int shifted = 0;
  world.each([&](const Health& health, const Armor& original) {
    shifted += health.value == original.value - 1 ? 1 : 0;
  });
  EXPECT_EQ(shifted, many);
}

WEFT_LAYOUT_TEST(Term, ANestedQuerySeesTheWorldAsThePassBegan) {
  spawn_each(world, 4, [](int number) { return Health{number + 1}; });
  world.spawn(Health{100}, Frozen{});
  std::vector<int> sums;
  world.each([&](Health& health, const Query<const Health&, Without<Frozen>>& others) {
    health.value = 0;
    int by_each = 0;
    others.each([&](const Health& other, Without<Frozen>) { by_each += other.value; });
    int by_loop = 0;
    for (const auto [other] : others) {
      by_loop += other.value;
    }
    EXPECT_EQ(by_loop, by_each);
    EXPECT_EQ(others.count(), 4U);
    sums.push_back(by_each);
  });
  EXPECT_EQ(sums, std::vector(5, 10));
  world.each([](const Health& health) { EXPECT_EQ(health.value, 0); });
}

WEFT_LAYOUT_TEST(Query, RangeForGivesTheTermsThatCarryDataInPassOrder) {
  spawn_each(world, many, [](int number) { return Health{number}; });
  world.destroy(world.spawn(Health{}, 0.5));
  world.spawn(Health{}, Frozen{});
  const Entity armored = world.spawn(Health{1}, Armor{50});
  const Snapshot before = world.snapshot();
  auto query = world.query<Entity, Health&, Without<Frozen>, const Armor*>();
  static_assert(
      std::is_same_v<decltype(query.single()), std::tuple<Entity, Health&, const Armor*>>);

  Entities entities;
  for (auto [entity, health, armor] : query) {
    entities.push_back(entity);
    health.value += armor != nullptr ? armor->value : 1;
  }
  EXPECT_EQ(entities, (visited<Health&, Without<Frozen>>(world)));
  EXPECT_EQ(entities.size(), std::size_t{many} + 1);
  EXPECT_EQ(world.get<Health>(armored).value, 51);
  EXPECT_EQ(world.get<Health>(entities[many - 1]).value, many);
  EXPECT_EQ(before.get<Health>(armored).value, 1);
}

WEFT_LAYOUT_TEST(Query, SingleNeedsExactlyOneMatch) {
  auto query = world.query<Health&, Entity, With<Frozen>>();
  world.spawn(Health{1});
  expect_error([&] { return query.single(); }, "single", "Health");
  const Entity only = world.spawn(Health{2}, Frozen{});
  const Snapshot before = world.snapshot();
  auto [health, entity] = query.single();
  health.value = 20;
  EXPECT_EQ(entity, only);
  EXPECT_EQ(world.get<Health>(only).value, 20);
  EXPECT_EQ(before.get<Health>(only).value, 2);
  world.spawn(Health{3}, Frozen{});
  expect_error([&] { return query.single(); }, "single", "Health");
}

WEFT_LAYOUT_TEST(Query, StaysRightAsTheWorldChanges) {
  auto query = world.query<Entity, const Health&, Without<Frozen>>();
  const auto matches = [&query] {
    Entities entities;
    query.each([&](Entity entity, const Health&, Without<Frozen>) { entities.push_back(entity); });
    EXPECT_EQ(query.count(), entities.size());
    return sorted(entities);
  };
  const Snapshot empty = world.snapshot();
  EXPECT_EQ(matches(), Entities{});
  const Entity first = world.spawn(Health{});
  const Entity second = world.spawn(Health{}, Armor{});
  const Snapshot both = world.snapshot();
  EXPECT_EQ(matches(), sorted({first, second}));
  world.add(first, Frozen{});
  EXPECT_EQ(matches(), Entities{second});
  world.destroy(second);
  world.compact();
  EXPECT_EQ(matches(), Entities{});
  world.restore(both);
  EXPECT_EQ(matches(), sorted({first, second}));
  world.restore(empty);
  EXPECT_EQ(matches(), Entities{});
}

}  // namespace
}  // namespace weft::test
