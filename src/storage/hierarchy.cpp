#include "storage/hierarchy.hpp"

namespace weft::detail {
namespace {

auto owned_siblings(State& state) noexcept {
  return [&state](std::uint32_t id) -> Ring& { return own_node(state, id).siblings; };
}

auto siblings_in(const State& state) noexcept {
  return [&state](std::uint32_t id) -> Ring& { return Nodes::at(state.nodes, id).siblings; };
}

}  // namespace

std::uint32_t next_in_subtree(const State& state, std::uint32_t top, std::uint32_t id) noexcept {
  if (const std::uint32_t child = Nodes::read(state.nodes, id).first_child) return child;
  for (; id != top; id = Nodes::at(state.nodes, id).parent) {
    if (const std::uint32_t sibling = sibling_after(state.nodes, Nodes::at(state.nodes, id))) {
      return sibling;
    }
  }
  return 0;
}

// A descendant is fewer steps below the top than the subtree has nodes.
bool is_in_subtree(const State& state, std::uint32_t top, std::uint32_t id) noexcept {
  for (std::uint32_t counted = top; id != 0 && counted != 0;
       counted = next_in_subtree(state, top, counted)) {
    if (id == top) return true;
    id = Nodes::read(state.nodes, id).parent;
  }
  return false;
}

void prepare_detach(State& state, std::uint32_t child) {
  const std::uint32_t parent = Nodes::read(state.nodes, child).parent;
  if (parent == 0) return;
  own_node(state, parent);
  touch_neighbours(child, owned_siblings(state));
}

void detach(State& state, std::uint32_t child) noexcept {
  const std::uint32_t parent = Nodes::read(state.nodes, child).parent;
  if (parent == 0) return;
  ring_remove(Nodes::at(state.nodes, parent).first_child, child, siblings_in(state));
  Nodes::at(state.nodes, child).parent = 0;
  --state.ties;
}

void prepare_attach(State& state, std::uint32_t child, std::uint32_t parent) {
  own_node(state, child);
  touch_neighbours(own_node(state, parent).first_child, owned_siblings(state));
}

void attach(State& state, std::uint32_t child, std::uint32_t parent) noexcept {
  ring_append(Nodes::at(state.nodes, parent).first_child, child, siblings_in(state));
  Nodes::at(state.nodes, child).parent = parent;
  ++state.ties;
}

}  // namespace weft::detail
