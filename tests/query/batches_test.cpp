#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <tuple>
#include <vector>
#include <weft/batches.hpp>

#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

struct Charge {
  int value = 0;
};
struct alignas(128) Wide {
  int value = 0;
};

using Sizes = std::vector<std::size_t>;

template <class T>
bool is_aligned(std::span<T> values, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(values.data()) % alignment == 0;
}

Entities spawn_charges(World& world, int count) {
  return spawn_each(world, count, [](int number) { return Charge{number}; });
}

WEFT_LAYOUT_TEST(Batches, GathersKeptRowsInOrderAndWritesMutableOnesBack) {
  const Entities entities =
      spawn_each(world, many, [](int n) { return std::tuple(Health{n}, Armor{n % 10}); });
  for (std::size_t i = 0; i < entities.size(); i += 4) world.add(entities[i], Charge{});
  Entities expected;
  world.each([&](Entity entity, const Health&, const Armor& armor) {
    if (armor.value == 2) expected.push_back(entity);
  });
  const Snapshot before = world.snapshot();

  Entities seen;
  Sizes sizes;
  each_batch<16>(
      world.query<Entity, Health&, const Armor&, Without<Frozen>>(),
      [](Entity, const Health&, const Armor& armor) { return armor.value == 2; },
      [&](std::span<const Entity> ids, std::span<Health> health, std::span<const Armor> armor) {
        EXPECT_TRUE(is_aligned(ids, 64) && is_aligned(health, 64) && is_aligned(armor, 64));
        seen.insert(seen.end(), ids.begin(), ids.end());
        sizes.push_back(health.size());
        for (std::size_t i = 0; i < health.size(); ++i) health[i].value *= -armor[i].value;
      });

  Sizes full(many / 10 / 16, 16);
  full.push_back(many / 10 % 16);
  EXPECT_EQ(sizes, full);
  EXPECT_EQ(seen, expected);
  int number = 0;
  for (const Entity entity : entities) {
    ASSERT_EQ(world.value<Health>(entity).value, number % 10 == 2 ? -2 * number : number);
    ASSERT_EQ(before.get<Health>(entity).value, number++);
  }
}

TEST(Batches, NoBatchIsEmpty) {
  World world;
  Sizes sizes;
  const auto note = [&](std::span<const Charge> charges) { sizes.push_back(charges.size()); };
  each_batch(world.query<const Charge&>(), note);
  spawn_charges(world, 128);
  each_batch(world.query<const Charge&>(), [](Charge) { return false; }, note);
  EXPECT_EQ(sizes, Sizes{});
  each_batch(world.snapshot().query<const Charge&>(), note);
  EXPECT_EQ(sizes, (Sizes{64, 64}));
}

TEST(Batches, KeepsAStricterAlignment) {
  World world;
  const Entity entity = world.spawn(Charge{4}, Wide{});
  each_batch<1>(world.query<const Charge&, Wide&>(), [](auto charges, auto wide) {
    EXPECT_TRUE(is_aligned(wide, alignof(Wide)));
    wide[0].value = charges[0].value;
  });
  EXPECT_EQ(world.get<Wide>(entity).value, 4);
}

TEST(Batches, TheLastBatchIsStillWithinThePass) {
  World world;
  const Entities entities = spawn_charges(world, 3);
  expect_error(
      [&] { each_batch(world.query<Charge&>(), [&](auto) { world.destroy(entities[0]); }); },
      "Commands");
  EXPECT_TRUE(world.destroy(entities[0]));
}

TEST(Batches, ABatchThatThrowsIsNotWrittenBack) {
  World world;
  const Entities entities = spawn_charges(world, 4);
  const auto clear = [](std::span<Charge> charges) {
    const bool second = charges[0].value == 2;
    for (Charge& charge : charges) charge.value = -1;
    if (second) throw std::runtime_error("kernel");
  };
  EXPECT_THROW(each_batch<2>(world.query<Charge&>(), clear), std::runtime_error);
  EXPECT_EQ(world.get<Charge>(entities[1]).value, -1);
  EXPECT_EQ(world.get<Charge>(entities[2]).value, 2);
  world.validate();
}

struct Discharge {
  void start(const Query<Mut<Charge>>& query) const {
    each_batch<8>(
        query, [](Charge charge) { return charge.value > 0 && charge.value % 50 == 0; },
        [](std::span<Charge> charges) {
          for (Charge& charge : charges) charge.value *= 2;
        });
  }
};

struct NoteChanges {
  std::vector<int> changed;
  void start() { changed.clear(); }
  void each(const Charge& charge, Changed<Charge> /*filter*/) { changed.push_back(charge.value); }
};

TEST(Batches, WithMutOnlyKeptRowsCountAsChanged) {
  World world;
  spawn_charges(world, 200);
  const Schedule<Discharge, NoteChanges> schedule;
  schedule.run(world);
  schedule.run(world);
  EXPECT_EQ(world.resource<NoteChanges>().changed, (std::vector{200, 400, 600}));
}

}  // namespace
}  // namespace weft::test
