#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <weft/persist.hpp>

namespace weft::test {

struct Position {
  float x = 0, y = 7;
};
WEFT_REFLECT(Position, x, y);

struct Health {
  std::uint8_t hp = 100;
};
WEFT_REFLECT(Health, hp);

struct Frozen {};
WEFT_REFLECT(Frozen);

struct Burning {
  int ticks = 0;
};
WEFT_REFLECT(Burning, ticks);

struct Follows {
  Entity leader;
};
WEFT_REFLECT(Follows, leader);

struct Likes {
  int much = 1;
  Entity because = {};
};
WEFT_REFLECT(Likes, much, because);

enum class Gear : std::int64_t { reverse = -1, idle, drive };
WEFT_REFLECT(Gear, reverse, idle, drive);

struct Branch {
  std::vector<Branch> twigs;
};
WEFT_REFLECT(Branch, twigs);

struct Cargo {
  bool sealed = false;
  char letter = 0;
  std::int64_t debt = 0;
  std::uint64_t serial = 0;
  std::array<double, 3> weights = {};
  std::vector<Gear> gears = {Gear::drive};
  std::vector<bool> flags;
  std::vector<std::string> labels;
  std::vector<Position> route;
  Position scale{1, 1};
  std::optional<int> spare = 5;
  std::vector<std::optional<std::optional<int>>> maybes;
  std::vector<std::optional<Entity>> owners;
  Ref<Position> home;
  Branch tree;
};
WEFT_REFLECT(Cargo, sealed, letter, debt, serial, weights, gears, flags, labels, route, scale,
             spare, maybes, owners, home, tree);

/// With a value in every field that JSON could get wrong.
inline Cargo awkward_cargo(Entity other) {
  using Limits = std::numeric_limits<double>;
  Cargo cargo;
  cargo.sealed = true;
  cargo.letter = '\xe9';
  cargo.debt = -9007199254740993;
  cargo.serial = ~std::uint64_t{0};
  cargo.weights = {-0.0, Limits::quiet_NaN(), -Limits::infinity()};
  cargo.gears = {Gear::reverse, Gear{9}, Gear{std::int64_t{1} << 60}};
  cargo.flags = {true, false, true};
  cargo.labels = {"", "船 \"//\\\n", "caf\xe9", std::string(1, '\0')};
  cargo.route = {{0.1F, 1e-45F}, {3.4e38F, 16777216}};
  cargo.spare.reset();
  cargo.maybes = {std::nullopt, std::make_optional(std::optional<int>()), 3};
  cargo.owners = {std::nullopt, Entity{}, other};
  cargo.home = Ref<Position>(other);
  cargo.tree = {{Branch{}, Branch{{Branch{}, Branch{}}}}};
  return cargo;
}

}  // namespace weft::test

template <>
struct weft::Traits<weft::test::Burning> {
  static constexpr auto storage = Storage::sparse;
  static constexpr std::string_view aliases[] = {"OnFire"};
  static constexpr Renamed renamed[] = {{"turns", "ticks"}};
};

namespace weft::test {

inline World knowing_world(const WorldOptions& options = {}) {
  World world(options);
  world.declare<Position, Health, Frozen, Burning, Follows, Cargo, Likes>();
  return world;
}

}  // namespace weft::test
