// An entity's components, for code that does not know their types.
#include <algorithm>

#include "storage/relation.hpp"
#include "weft/world/world.hpp"
#include "world/core.hpp"

namespace weft {
namespace detail {
namespace {

/// Calls `visit` with the store of each of the entity's components.
template <class Visit>
void for_each_component(const State& state, Entity entity, const Visit& visit) {
  if (find_slot(state, entity) == nullptr) return;
  for (const Store* store : stores_of(state)) {
    if (has_component(state, store, entity) && (store->type->info.duty & link_duties) == 0) {
      visit(*store);
    }
  }
}

std::string id_text(Entity entity) {
  Message id;
  id.append(entity);
  return std::string(id.text());
}

/// Empty if it has no fields to show.
std::string contents_text(const ConstValue& value) {
  const Type::Kind kind = value.type().kind;
  const bool bare =
      kind == Type::Kind::opaque || (kind == Type::Kind::structure && value.size() == 0);
  return bare ? "" : value.text().insert(0, 1, ' ');
}

/// One line, with the first few of a list. `for_each(add)` calls `add(text)` with a function that
/// gives each one's text.
template <class ForEach>
void append_list(std::string& text, std::string_view what, std::string_view how,
                 const ForEach& for_each) {
  constexpr std::size_t most = 16;
  std::size_t count = 0;
  for_each([&](const auto& item) {
    if (count == 0) text.append(what).append(how);
    if (count < most) text.append(count == 0 ? "" : ", ").append(item());
    ++count;
  });
  if (count > most) text.append(", ").append(std::to_string(count - most)).append(" more");
  if (count != 0) text += '\n';
}

void append_ties(std::string& text, const State& state, Entity entity) {
  const Navigator navigator(state);
  if (const Entity parent = navigator.parent(entity)) {
    text.append("parent: ").append(id_text(parent)).append("\n");
  }
  append_list(text, "children", ": ", [&](const auto& add) {
    for (const Entity child : navigator.children(entity)) add([&] { return id_text(child); });
  });
  std::vector<Relation> relations;
  for (const Store* store : stores_of(state)) {
    if (Relation::has_links(store)) relations.emplace_back(state, *store);
  }
  std::ranges::sort(relations, {},
                    [](const Relation& each) { return std::string_view(each.data().text); });
  for (const Relation& relation : relations) {
    const Type& type = relation.data().info.contents();
    for (const End end : both_ends) {
      append_list(text, type.name, end == source_end ? " to: " : " from: ", [&](const auto& add) {
        relation.for_each(end, entity, [&](std::uint32_t id) {
          add([&] {
            return id_text(relation.record(id).ends[1 - end])
                .append(contents_text({type, relation.value(id)}));
          });
        });
      });
    }
  }
}

}  // namespace

ConstValue read_value(const State& state, const Store& store, Entity entity) noexcept {
  return stored_value(store.type->info, find_stored(state, &store, entity));
}

std::vector<ConstValue> components_of(const State& state, Entity entity) {
  std::vector<const Store*> stores;
  for_each_component(state, entity, [&](const Store& store) { stores.push_back(&store); });
  std::ranges::sort(stores, {}, [](const Store* store) {
    return std::pair(store->type->info.contents().name, std::string_view(store->type->text));
  });
  std::vector<ConstValue> values;
  values.reserve(stores.size());
  for (const Store* store : stores) values.push_back(read_value(state, *store, entity));
  return values;
}

const Store& find_by_name(const State& state, Entity entity, std::string_view name) {
  const Store* found = nullptr;
  for_each_component(state, entity, [&](const Store& store) {
    if (store.type->info.contents().name != name) return;
    if (const Store* other = std::exchange(found, &store)) {
      fail(ErrorKind::misuse, other->type->info, " and ", store.type->info, " are both named \"",
           name, "\"; give one another Traits::name");
    }
  });
  if (found != nullptr) return *found;
  Message known;
  for (const ConstValue& value : components_of(state, entity)) {
    known.append(known.text().empty() ? "; it has " : ", ");
    known.append(value.type().name);
  }
  fail(ErrorKind::absent, "cannot get \"", name.substr(0, 100), "\": ", entity,
       find_slot(state, entity) == nullptr ? " is not alive" : " does not have it", known.text());
}

std::string describe(const State& state, Entity entity) {
  std::string text = id_text(entity);
  if (find_slot(state, entity) == nullptr) return text.append(" is not alive\n");
  text += '\n';
  for (const ConstValue& value : components_of(state, entity)) {
    text.append("  ").append(value.type().name).append(contents_text(value)).append("\n");
  }
  append_ties(text, state, entity);
  return text;
}

}  // namespace detail

Value World::edit(Entity entity, std::string_view name) {
  const detail::Store& store = detail::find_by_name(head_->state, entity, name);
  void* stored =
      detail::write_access(detail::core_of(*head_), entity, const_cast<detail::Store&>(store));
  return detail::stored_value(store.type->info, stored);
}

}  // namespace weft
