// Lists of children, lookups by value, and paths.
#include "weft/world/navigator.hpp"

#include <algorithm>
#include <charconv>

#include "storage/hierarchy.hpp"
#include "storage/index.hpp"
#include "storage/state.hpp"

namespace weft::detail {
namespace {

constexpr char path_separator = '/';
constexpr char path_escape = '\\';
constexpr char id_mark = '#';

/// Null counts as after every entity.
void keep_first(Entity& first, Entity entity) noexcept {
  if (!first || entity < first) first = entity;
}

template <class Visit>
void for_each_with(const State& state, const TypeInfo& type, const void* value,
                   const Visit& visit) {
  const Store* store = find_store(state, type);
  for_each_in_ring(
      find_key(state, store, value),
      [&](std::uint32_t id) { return Ring{next_equal(*store, id), 0}; },
      [&](std::uint32_t id) { visit(entity_with_id(state, id)); });
}

const Name* name_of(const State& state, const Store* names, std::uint32_t id) noexcept {
  return reinterpret_cast<const Name*>(find_stored(state, names, entity_with_id(state, id)));
}

/// It walks the namesakes and the children side by side, since the shorter list has the answer. It
/// stops at any that comes before `rival`.
Entity child_named(const State& state, const Store* names, std::uint32_t parent, const Name& name,
                   Entity rival = {}) {
  const std::uint32_t first = find_key(state, names, &name);
  std::uint32_t child = parent == 0 ? 0 : Nodes::read(state.nodes, parent).first_child;
  Entity found;
  for (std::uint32_t namesake = first; namesake != 0 && (parent == 0 || child != 0);) {
    if (found && rival && found < rival) break;
    if (Nodes::read(state.nodes, namesake).parent == parent) {
      keep_first(found, entity_with_id(state, namesake));
    }
    namesake = next_equal(*names, namesake) == first ? 0 : next_equal(*names, namesake);
    if (child == 0) continue;
    const Name* own = name_of(state, names, child);
    if (own != nullptr && *own == name) keep_first(found, entity_with_id(state, child));
    child = sibling_after(state.nodes, Nodes::at(state.nodes, child));
  }
  return found;
}

/// From text such as `12v1`.
Entity child_with_id(const State& state, std::uint32_t parent, std::string_view text) noexcept {
  const char* end = text.data() + text.size();
  std::uint32_t index = 0;
  std::uint32_t generation = 0;
  const auto [middle, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  if (error != std::errc() || middle == end || *middle != 'v') return {};
  if (std::from_chars(middle + 1, end, generation).ptr != end) return {};
  const Entity entity = make_entity(index, generation);
  const bool found =
      find_slot(state, entity) != nullptr && find_node(state, entity).parent == parent;
  return found ? entity : Entity();
}

void append_escaped(std::string& path, std::string_view name) {
  if (name.starts_with(id_mark)) path += path_escape;
  for (const char letter : name) {
    if (letter == path_separator || letter == path_escape) path += path_escape;
    path += letter;
  }
}

}  // namespace

std::vector<Entity> children_of(const State& state, Entity entity) {
  std::vector<Entity> children;
  if (find_slot(state, entity) == nullptr) return children;
  for_each_child(state, slot_id(entity),
                 [&](std::uint32_t id) { children.push_back(entity_with_id(state, id)); });
  return children;
}

std::vector<Entity> entities_with(const State& state, const TypeInfo& type, const void* value) {
  std::vector<Entity> entities;
  for_each_with(state, type, value, [&](Entity entity) { entities.push_back(entity); });
  std::ranges::sort(entities);
  return entities;
}

Entity entity_with(const State& state, const TypeInfo& type, const void* value) noexcept {
  Entity first;
  for_each_with(state, type, value, [&](Entity entity) { keep_first(first, entity); });
  return first;
}

Entity find_path(const State& state, std::string_view path, Entity from) {
  if (from && find_slot(state, from) == nullptr) return {};
  const Store* names = find_store(state, type_info<Name>);
  Name name;
  for (std::size_t at = 0; at < path.size(); ++at) {
    const bool by_id = path[at] == id_mark;
    name.text.clear();
    for (; at < path.size() && path[at] != path_separator; ++at) {
      if (path[at] == path_escape && at + 1 < path.size()) ++at;
      name.text += path[at];
    }
    if (name.text.empty()) continue;
    const std::uint32_t parent = from ? slot_id(from) : 0;
    from = by_id ? child_with_id(state, parent, std::string_view(name.text).substr(1))
                 : child_named(state, names, parent, name);
    if (!from) break;
  }
  return from;
}

std::string path_of(const State& state, Entity entity) {
  if (find_slot(state, entity) == nullptr) return {};
  std::vector<std::uint32_t> line;
  for (std::uint32_t id = slot_id(entity); id != 0; id = Nodes::read(state.nodes, id).parent) {
    line.push_back(id);
  }
  const Store* names = find_store(state, type_info<Name>);
  std::string path;
  for (std::uint32_t parent = 0; !line.empty(); line.pop_back()) {
    if (parent != 0) path += path_separator;
    const Entity step = entity_with_id(state, line.back());
    const Name* name = name_of(state, names, line.back());
    if (name != nullptr && !name->text.empty() &&
        child_named(state, names, parent, *name, step) == step) {
      append_escaped(path, name->text);
    } else {
      path += id_mark;
      path.append(std::to_string(step.index()))
          .append("v")
          .append(std::to_string(step.generation()));
    }
    parent = line.back();
  }
  return path;
}

}  // namespace weft::detail
