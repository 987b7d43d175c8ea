// The hierarchy, by the ids of slots. Nothing here recurses.
#pragma once

#include <cstdint>

#include "storage/rings.hpp"

namespace weft::detail {

WEFT_INLINE Node& own_node(State& state, std::uint32_t id) {
  return own_record(Nodes{}, *state.family, state.nodes, id);
}

/// Calls `visit(id)` for each child, in order.
template <class Visit>
void for_each_child(const State& state, std::uint32_t parent, const Visit& visit) {
  for_each_in_ring(
      Nodes::read(state.nodes, parent).first_child,
      [&](std::uint32_t id) { return Nodes::at(state.nodes, id).siblings; }, visit);
}

/// The node after `id` when `top`'s subtree is listed parents first, or 0.
std::uint32_t next_in_subtree(const State& state, std::uint32_t top, std::uint32_t id) noexcept;

/// Calls `visit(id)` for `top` and its descendants, children first.
template <class Visit>
void for_each_upward(const State& state, std::uint32_t top, const Visit& visit) {
  for (std::uint32_t id = top;;) {
    while (const std::uint32_t child = Nodes::read(state.nodes, id).first_child) id = child;
    for (;;) {
      visit(id);
      if (id == top) return;
      const Node& node = Nodes::at(state.nodes, id);
      const std::uint32_t sibling = sibling_after(state.nodes, node);
      id = sibling != 0 ? sibling : node.parent;
      if (sibling != 0) break;
    }
  }
}

/// Whether `id` is `top` or a descendant of it. The time follows the lesser of `id`'s depth and the
/// subtree's size.
bool is_in_subtree(const State& state, std::uint32_t top, std::uint32_t id) noexcept;

/// Any number of nodes may be prepared, and then detached in any order.
void prepare_detach(State& state, std::uint32_t child);
void detach(State& state, std::uint32_t child) noexcept;

/// The child may be detached in between.
void prepare_attach(State& state, std::uint32_t child, std::uint32_t parent);
void attach(State& state, std::uint32_t child, std::uint32_t parent) noexcept;

}  // namespace weft::detail
