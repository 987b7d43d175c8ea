#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <tuple>
#include <vector>
#include <weft/weft.hpp>

#include "support/counting_resource.hpp"
#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

template <Storage>
struct alignas(256) Aligned {
  int value = 0;
};

template <Storage>
struct Huge {
  explicit Huge(std::uint8_t mark) { bytes.front() = bytes.back() = mark; }
  std::array<std::uint8_t, std::size_t{3} << 20U> bytes{};
};

/// Has no default constructor and no assignment.
template <Storage>
struct Serial {
  explicit Serial(int number) : value(number) {}
  const int value;
};

template <Storage>
struct Unique {
  std::unique_ptr<int> value;
};

template <Storage>
struct Rare {
  int value = 0;
};

/// Looks copyable to the language, but its copy constructor does not compile.
struct Inventory {
  std::vector<std::unique_ptr<int>> items;
};

struct Crown {};

template <std::size_t>
struct Numbered {
  std::size_t value = 0;
};

template <Storage Kind>
struct StoredIn {
  static constexpr auto storage = Kind;
};

}  // namespace
}  // namespace weft::test

template <weft::Storage Kind>
struct weft::Traits<weft::test::Aligned<Kind>> : test::StoredIn<Kind> {};
template <weft::Storage Kind>
struct weft::Traits<weft::test::Huge<Kind>> : test::StoredIn<Kind> {};
template <weft::Storage Kind>
struct weft::Traits<weft::test::Serial<Kind>> : test::StoredIn<Kind> {};
template <weft::Storage Kind>
struct weft::Traits<weft::test::Unique<Kind>> : test::StoredIn<Kind> {};
template <weft::Storage Kind>
struct weft::Traits<weft::test::Rare<Kind>> : test::StoredIn<Kind> {
  static constexpr std::size_t capacity = 3;
};
template <>
struct weft::Traits<weft::test::Inventory> {
  static constexpr bool copyable = false;
};
template <>
struct weft::Traits<weft::test::Crown> {
  static constexpr std::size_t capacity = 1;
};

namespace weft::test {
namespace {

template <class>
class Component : public testing::Test {};

using VersionedKinds = testing::Types<StoredIn<Storage::table>, StoredIn<Storage::sparse>>;
TYPED_TEST_SUITE(Component, VersionedKinds, );

bool is_aligned(const void* address) { return std::bit_cast<std::uintptr_t>(address) % 256 == 0; }

TYPED_TEST(Component, StaysAlignedInPagesCopiesCommandsAndResources) {
  using Wide = Aligned<TypeParam::storage>;
  CountingResource memory;
  for (const bool own_memory : {false, true}) {
    World world({.memory = own_memory ? &memory : nullptr});
    spawn_each(world, 1100, [](int number) { return std::tuple('x', Wide{number}); });
    world.set_resource(Wide{7});
    const Snapshot snapshot = world.snapshot();
    int misaligned = 0;
    world.each([&](Wide& wide, Commands& commands) {
      misaligned += is_aligned(&wide) ? 0 : 1;
      commands.spawn('y', wide);
      commands.run([&misaligned, wide](World&) { misaligned += is_aligned(&wide) ? 0 : 1; });
    });
    world.each([&](const Wide& wide) { misaligned += is_aligned(&wide) ? 0 : 1; });
    EXPECT_EQ(misaligned, 0);
    EXPECT_EQ(world.count<Wide>(), 2200U);
    EXPECT_TRUE(is_aligned(&world.resource<Wide>()));
    EXPECT_TRUE(is_aligned(&snapshot.resource<Wide>()));
    world.validate();
  }
}

TYPED_TEST(Component, MayBeSeveralMegabytes) {
  using Large = Huge<TypeParam::storage>;
  World world;
  const Entities entities = spawn_each(world, 3, [](int number) { return number; });
  for (std::uint8_t mark = 0; mark < 3; ++mark) {
    world.emplace<Large>(entities[mark], mark);
  }
  const Snapshot snapshot = world.snapshot();
  world.get<Large>(entities[2]).bytes.back() = 9;
  world.destroy(entities[0]);
  world.add(entities[1], 0.5);
  world.validate();
  EXPECT_EQ(world.get<Large>(entities[1]).bytes.back(), 1);
  EXPECT_EQ(world.get<Large>(entities[2]).bytes.back(), 9);
  EXPECT_EQ(snapshot.get<Large>(entities[2]).bytes.back(), 2);
  EXPECT_LT(world.stats().bytes_reserved, 32 * sizeof(Large));
}

TYPED_TEST(Component, NeedsNoDefaultConstructorAndNoAssignment) {
  using Fixed = Serial<TypeParam::storage>;
  World world;
  const Entities entities = spawn_each(world, 3, [](int number) { return Fixed(number); });
  const Snapshot snapshot = world.snapshot();
  world.add(entities[1], Fixed(10));
  world.destroy(entities[0]);
  world.set_resource(Fixed(1));
  world.set_resource(Fixed(2));
  EXPECT_EQ(world.get<Fixed>(entities[1]).value, 10);
  EXPECT_EQ(world.get<Fixed>(entities[2]).value, 2);
  EXPECT_EQ(world.resource<Fixed>().value, 2);
  EXPECT_EQ(snapshot.get<Fixed>(entities[1]).value, 1);
}

TYPED_TEST(Component, MayBeMoveOnlyUntilASnapshotIsTaken) {
  using Owner = Unique<TypeParam::storage>;
  World world;
  const Snapshot empty = world.snapshot();
  const Entities entities =
      spawn_each(world, many, [](int number) { return Owner{std::make_unique<int>(number)}; });
  world.add(entities[0], 0.5);
  world.destroy(entities[1]);
  expect_error(ErrorKind::misuse, [&] { return world.snapshot(); }, "Unique");
  world.validate();
  EXPECT_EQ(*world.get<Owner>(entities.front()).value, 0);
  EXPECT_EQ(*world.get<Owner>(entities.back()).value, many - 1);

  world.destroy_all<Owner>();
  const Snapshot emptied = world.snapshot();
  EXPECT_EQ(emptied.size(), 0U);
  EXPECT_EQ(*world.get<Owner>(world.spawn(Owner{std::make_unique<int>(5)})).value, 5);
  world.restore(empty);
  EXPECT_EQ(world.count<Owner>(), 0U);
  world.validate();
}

TYPED_TEST(Component, OneMoreThanItsCapacityIsAnErrorThatChangesNothing) {
  using Limited = Rare<TypeParam::storage>;
  World world = churned_world();
  const Entity first = world.spawn(Limited{1});
  const Entity plain = world.spawn(0.5);
  world.spawn(Limited{2}, 0.5);
  expect_error(
      ErrorKind::limit, [&] { world.spawn_many(2, [](std::size_t) { return Limited{}; }); },
      "Rare");
  const Snapshot with_room = world.snapshot();
  world.spawn(Limited{3});
  World twin(world.snapshot());

  expect_error(ErrorKind::limit, [&] { return world.spawn(Limited{}); }, "Rare", "3");
  expect_error(ErrorKind::limit, [&] { return world.add(plain, 1.5, Limited{}); }, "Rare");
  expect_error(ErrorKind::limit, [&] { return twin.spawn(Limited{}); }, "Rare");
  EXPECT_EQ(world.get<double>(plain), 0.5);
  EXPECT_EQ(world.spawn(), twin.spawn());
  world.validate();

  EXPECT_TRUE(world.add(first, Limited{4}, 'x')) << "replacing takes no more room";
  world.remove<Limited>(first);
  EXPECT_TRUE(world.add(plain, Limited{5}));
  world.restore(with_room);
  EXPECT_TRUE(world.add(plain, Limited{6}));
  EXPECT_EQ(world.count<Limited>(), 3U);
}

TEST(Tag, HasACapacityToo) {
  World world;
  const Entity monarch = world.spawn(Crown{});
  expect_error(ErrorKind::limit, [&] { return world.spawn(Crown{}, 1); }, "Crown");
  world.destroy(monarch);
  EXPECT_TRUE(world.has<Crown>(world.spawn(Crown{})));
}

TEST(Tag, TakesNoStorage) {
  World plain;
  World tagged;
  plain.spawn_many(20'000, [](std::size_t) { return 1; });
  tagged.spawn_many(20'000, [](std::size_t) { return std::tuple(1, FrozenIn<Storage::table>{}); });
  EXPECT_LT(tagged.stats().bytes_used, plain.stats().bytes_used + 2000);
}

WEFT_LAYOUT_TEST(Tag, HasTheCallShapesOfAComponent) {
  const Entity tagged = world.spawn(Frozen{}, Health{1});
  const Entity plain = world.spawn(Health{2});
  EXPECT_EQ(&world.get<Frozen>(tagged), world.find<const Frozen>(tagged));
  EXPECT_EQ(world.find<Frozen>(plain), nullptr);
  expect_error(ErrorKind::absent, [&] { return world.get<Frozen>(plain); }, "Frozen");
  EXPECT_EQ(visited<Frozen&>(world), Entities{tagged});
  EXPECT_EQ(visited<Mut<Frozen>>(world), Entities{tagged});
  world.each([&](Entity entity, const Health&, const Frozen* frozen) {
    EXPECT_EQ(frozen != nullptr, entity == tagged);
  });
  world.emplace<Frozen>(plain);
  world.remove<Frozen>(tagged);
  EXPECT_EQ(visited<const Frozen&>(world), Entities{plain});
  world.set_resource(Frozen{});
  EXPECT_NE(world.find_resource<Frozen>(), nullptr);
}

TEST(Traits, CopyableFalseAdmitsATypeWhoseCopyDoesNotCompile) {
  World world;
  const Entity entity = world.spawn(Inventory{});
  world.get<Inventory>(entity).items.push_back(std::make_unique<int>(3));
  world.add(entity, 0.5);
  EXPECT_EQ(*world.get<Inventory>(entity).items.at(0), 3);
  expect_error([&] { return world.snapshot(); }, "Inventory");
  world.destroy(entity);
  world.set_resource(Inventory{});
  expect_error([&] { return world.snapshot(); }, "Inventory");
}

TEST(TypeIdentity, LocalTypesOfOneNameStayApart) {
  World world;
  const Entity entity = world.spawn();
  {
    struct Local {
      int value;
    };
    world.add(entity, Local{1});
  }
  struct Local {
    int value;
  };
  EXPECT_FALSE(world.has<Local>(entity));
}

TEST(TypeIdentity, TheThousandthTypeIsLikeTheFirst) {
  // Copies of a descriptor stand in for a thousand types that would be slow to compile.
  std::vector<detail::TypeInfo> others(1000, detail::type_info<Numbered<0>>);
  std::deque<detail::TypeName> names;
  World world;
  const Entity entity = world.spawn(Numbered<1>{1});
  for (detail::TypeInfo& other : others) {
    other.name = &names.emplace_back(*other.name);
    Numbered<0> value;
    detail::set_resource(detail::head_of(world), other, &value);
  }
  world.add(entity, Numbered<2>{2}, ArmorIn<Storage::sparse>{3}, Crown{});
  const World fork(world.snapshot());
  fork.validate();
  EXPECT_GT(detail::head_of(world).state.store_count, 1000U);
  EXPECT_EQ(fork.get<Numbered<2>>(entity).value, 2U);
  EXPECT_EQ((fork.count<Numbered<1>, Numbered<2>, ArmorIn<Storage::sparse>, Crown>()), 1U);
  EXPECT_EQ((fork.count<Numbered<1>, Without<Crown>>()), 0U);
}

}  // namespace
}  // namespace weft::test
