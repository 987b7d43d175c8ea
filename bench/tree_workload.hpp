// The data and the arithmetic of the rows about hierarchies and prefabs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "workload.hpp"

namespace bench {

/// A move in the plane, and a turn with a scale, as a complex number.
struct Transform {
  float x = 0, y = 0, real = 1, imaginary = 0;
};
struct Local {
  Transform transform;
};
struct Global {
  Transform transform;
};

constexpr Local local_of(std::size_t i) {
  return {{static_cast<float>(low_bits(i, 6)), 1, 0.8F, i % 2 == 0 ? 0.6F : -0.6F}};
}

inline void place(Global& global, const Local& local, const Global* parent) {
  const Transform& own = local.transform;
  if (parent == nullptr) {
    global = {own};
    return;
  }
  const Transform above = parent->transform;
  global = {{above.x + above.real * own.x - above.imaginary * own.y,
             above.y + above.imaginary * own.x + above.real * own.y,
             above.real * own.real - above.imaginary * own.imaginary,
             above.imaginary * own.real + above.real * own.imaginary}};
}

enum class Forest : std::uint8_t {
  top_down,  ///< Each tree's nodes are spawned together, parents first.
  shuffled,  ///< The same trees, spawned in a random order.
  changing,  ///< As `top_down`, and one node has a new parent in each step.
};

inline constexpr std::size_t tree_size = 100;
inline constexpr std::size_t no_parent = ~std::size_t{0};

/// Trees of `tree_size` nodes, in which each node's parent is any earlier one of its tree.
constexpr std::size_t parent_of(std::size_t i) {
  const std::size_t place = i % tree_size;
  return place == 0 ? no_parent : i - place + (i * 0x9e3779b97f4a7c15U >> 40U) % place;
}

/// The node that a step of `Forest::changing` gives to the root of its tree.
constexpr std::size_t moved_in(std::size_t step, std::size_t count) {
  return (step * tree_size + tree_size - 1) % count;
}

inline std::vector<std::size_t> spawn_order(Forest forest, std::size_t count) {
  if (forest == Forest::shuffled) return shuffled_indices(count);
  std::vector<std::size_t> order(count);
  for (std::size_t i = 0; i < count; ++i) order[i] = i;
  return order;
}

/// A ship with two turrets, each with a barrel: the parent of each of its entities. The ship has
/// `Position`, `Velocity` and `Health`; a turret `Position` and `Damage`; a barrel `Position` and
/// a reference to the ship.
inline constexpr std::array<std::size_t, 5> ship_parents = {no_parent, 0, 1, 0, 3};

}  // namespace bench
