#include "runtime/changes.hpp"

#include <algorithm>

#include "persist/refuse.hpp"
#include "weft/world/contents.hpp"
#include "weft/world/erased.hpp"

namespace weft::detail::runtime {

Entity spawn(World& world, std::span<const Given> components) {
  const Ready ready(components);
  return spawn_erased(head_of(world), ready.types(), ready.values());
}

bool add(World& world, Entity entity, std::span<const Given> components) {
  const Ready ready(components);
  return add_erased(head_of(world), entity, ready.types(), ready.values());
}

bool remove(World& world, Entity entity, std::span<const Given> components) {
  std::vector<const TypeInfo*> types;
  types.reserve(components.size());
  for (const Given& given : components) types.push_back(&given.view->type());
  return remove_erased(head_of(world), entity, types);
}

Column find_component(const State& state, Entity entity, const View& view) noexcept {
  const Store* store = find_store(state, view.type());
  const std::byte* stored = store == nullptr ? nullptr : stored_for(state, *store, entity);
  return stored == nullptr ? Column{} : Column::one(stored, view.type().in_lanes());
}

Column find_resource(const State& state, const View& view) noexcept {
  const Store* store = find_store(state, view.type());
  return store == nullptr || store->resource.page == nullptr ? Column{}
                                                             : Column::one(store->resource.page);
}

Column events_of(const List& events) noexcept { return {events.page, nullptr, events.size}; }

bool set_fields(World& world, Entity entity, Given component) {
  WorldHead& head = head_of(world);
  const View& view = *component.view;
  const TypeInfo& type = view.type();
  if (!type.indexed()) {
    void* stored = write_access(head, entity, type);
    if (stored != nullptr) view.write(Column::one(stored, type.in_lanes()), component.outer);
    return stored != nullptr;
  }
  const Column held = find_component(head.state, entity, view);
  if (held.count == 0) return false;
  if (!type.copyable) refuse(ErrorKind::misuse, view.name(), " is indexed; replace it with add");
  const Ready copy(component, WholeValue(type, held.first).get());
  return add_erased(head, entity, copy.types(), copy.values());
}

void set_resource(World& world, Given resource) {
  WorldHead& head = head_of(world);
  const View& view = *resource.view;
  if (void* held = resource.outer == nullptr ? nullptr : write_resource(head, view.type())) {
    view.write(Column::one(held), resource.outer);
    return;
  }
  detail::set_resource(head, view.type(), Ready({&resource, 1}).values()[0]);
}

void emit(World& world, Given event) {
  detail::emit(head_of(world), event.view->type(), Ready({&event, 1}).values()[0]);
}

void ChangeList::record(Kind kind, Entity target, std::span<const Given> components,
                        Entity parent) {
  const std::size_t first = parts_.size();
  for (const Given& given : components) {
    const TypeName& name = *given.view->type().name;
    const auto same = [&](const Given& other) { return same_type(*other.view->type().name, name); };
    if (std::any_of(components.data(), &given, same)) {
      refuse(ErrorKind::misuse, given.view->name(), " is given twice in one command");
    }
    if (kind != Kind::remove) given.view->require_default();
    parts_.push_back({given.view, bytes_.size(), given.outer != nullptr});
    if (given.outer == nullptr) continue;
    bytes_.insert(bytes_.end(), given.outer, given.outer + given.view->size());
  }
  changes_.push_back({kind, target, parent, first, parts_.size()});
}

void ChangeList::apply(World& world) const {
  std::vector<Given> components;
  for (const Change& change : changes_) {
    components.clear();
    for (std::size_t i = change.first_part; i < change.end_part; ++i) {
      const Part& part = parts_[i];
      components.push_back({part.view, part.has_value ? bytes_.data() + part.offset : nullptr});
    }
    switch (change.kind) {
      case Kind::spawn:
        spawn(world, components);
        break;
      case Kind::add:
        add(world, change.target, components);
        break;
      case Kind::remove:
        remove(world, change.target, components);
        break;
      case Kind::destroy:
        world.destroy(change.target);
        break;
      case Kind::set_parent:
        if (!change.parent || world.alive(change.parent)) {
          world.set_parent(change.target, change.parent);
        }
        break;
    }
  }
}

}  // namespace weft::detail::runtime
