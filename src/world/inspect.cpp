// An entity's components, for code that does not know their types.
#include <algorithm>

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
    if (has_component(state, store, entity)) visit(*store);
  }
}

}  // namespace

ConstValue read_value(const State& state, const Store& store, Entity entity) noexcept {
  return {store.type->info.contents(), value_of(*store.type, find_stored(state, &store, entity))};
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
  Message id;
  id.append(entity);
  std::string text(id.text());
  text += find_slot(state, entity) == nullptr ? " is not alive\n" : "\n";
  for (const ConstValue& value : components_of(state, entity)) {
    const Type& type = value.type();
    text.append("  ").append(type.name);
    const bool bare = type.kind == Type::Kind::opaque ||
                      (type.kind == Type::Kind::structure && value.size() == 0);
    if (!bare) text.append(" ").append(value.text());
    text += '\n';
  }
  return text;
}

}  // namespace detail

Value World::edit(Entity entity, std::string_view name) {
  const detail::Store& store = detail::find_by_name(head_->state, entity, name);
  void* stored =
      detail::write_access(detail::core_of(*head_), entity, const_cast<detail::Store&>(store));
  return {store.type->info.contents(), detail::value_of(*store.type, stored)};
}

}  // namespace weft
