#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <string>
#include <vector>
#include <weft/weft.hpp>

#include "support/churned_world.hpp"
#include "support/tracked.hpp"

namespace weft::test {

/// More rows than fit in one page of a table, or in four of a sparse set.
inline constexpr int many = 4200;

template <Storage>
struct HealthIn {
  int value = 0;
};

template <Storage>
struct ArmorIn {
  int value = 0;
};

template <Storage>
struct FrozenIn {};

using Entities = std::vector<Entity>;

/// Spawns `count` entities, one at a time, each from `make(number)`.
template <class Make>
Entities spawn_each(World& world, int count, Make make) {
  Entities entities;
  entities.reserve(static_cast<std::size_t>(count));
  for (int number = 0; number < count; ++number) {
    entities.push_back(world.spawn(make(number)));
  }
  return entities;
}

/// The entities that match `Terms`, in the order of a pass.
template <class... Terms, class Source>
Entities visited(Source& source) {
  Entities entities;
  source.each([&entities](Entity entity, Terms...) { entities.push_back(entity); });
  return entities;
}

inline void run_fresh_and_churned(const std::string& layout, void (*body)(World&)) {
  for (const bool churned : {false, true}) {
    SCOPED_TRACE(layout + " storage, " + (churned ? "churned" : "fresh") + " world");
    const Census census;
    World world = churned ? churned_world() : World();
    body(world);
    world.validate();
  }
}

}  // namespace weft::test

template <weft::Storage Kind>
struct weft::Traits<weft::test::HealthIn<Kind>> {
  static constexpr auto storage = Kind;
};

template <weft::Storage Kind>
struct weft::Traits<weft::test::ArmorIn<Kind>> {
  static constexpr auto storage = Kind;
};

template <weft::Storage Kind>
struct weft::Traits<weft::test::FrozenIn<Kind>> {
  static constexpr auto storage = Kind;
};

/// A test that runs on table, sparse and mixed storage, each on a fresh and on a churned world. Its
/// body sees an empty `world` and the components `Health`, `Armor`, `Frozen` (a tag) and `Cargo`
/// (tracked). Afterwards the world must be valid, and no `Cargo` may outlive it.
#define WEFT_LAYOUT_TEST(suite, name)                                                     \
  template <class Health, class Armor, class Frozen, class Cargo>                         \
  void suite##name(World& world);                                                         \
  template <Storage First, Storage Second>                                                \
  constexpr auto suite##name##In =                                                        \
      &suite##name<HealthIn<First>, ArmorIn<Second>, FrozenIn<Second>, TrackedIn<First>>; \
  TEST(suite, name) {                                                                     \
    run_fresh_and_churned("table", suite##name##In<Storage::table, Storage::table>);      \
    run_fresh_and_churned("sparse", suite##name##In<Storage::sparse, Storage::sparse>);   \
    run_fresh_and_churned("mixed", suite##name##In<Storage::table, Storage::sparse>);     \
  }                                                                                       \
  template <class Health, class Armor, class Frozen, class Cargo>                         \
  void suite##name(World& world)
