// Worlds, entities, resources and events.
#include <algorithm>

#include "capi/handles.hpp"
#include "weft/capi/handles.hpp"
#include "weft/world/draft.hpp"

namespace weft::detail::capi {
namespace {

void require_alive(bool alive, weft_entity entity) {
  if (!alive) refuse(ErrorKind::absent, "entity ", Entity::from_bits(entity), " is not alive");
}

[[noreturn]] void fail_lacking(const State& state, Entity entity, const runtime::View& view) {
  require_alive(find_slot(state, entity) != nullptr, entity.bits());
  refuse(ErrorKind::absent, "entity ", entity, " has no ", view.name());
}

void require_resource(bool exists, const runtime::View& view) {
  if (!exists) refuse(ErrorKind::absent, "there is no resource ", view.name());
}

}  // namespace

std::vector<runtime::Given> values_of(const weft_value* values, std::size_t count) {
  std::vector<runtime::Given> components;
  components.reserve(count);
  for (const weft_value& value : given(values, count, "the list of values")) {
    components.push_back(value_of(value.type, value.data));
  }
  return components;
}

void copy_out(const runtime::View& view, const runtime::Column& column, void* data) {
  const std::size_t bytes = column.count * view.size();
  view.read(given(static_cast<std::byte*>(data), bytes, "the place for the data").data(), column);
}

void get_component(const State& state, Entity entity, const weft_type* type, void* data) {
  const runtime::Column column = find_component(state, entity, view_of(type));
  if (column.count == 0) fail_lacking(state, entity, view_of(type));
  copy_out(view_of(type), column, data);
}

void check_build(std::uint64_t build) {
  if (build == build_mark) return;
  refuse(ErrorKind::misuse, "this program and its C library are of different versions of Weft");
}

}  // namespace weft::detail::capi

using namespace weft::detail::capi;  // NOLINT(google-build-using-namespace)
using weft::Entity;
namespace runtime = weft::detail::runtime;

weft_status weft_world_new(const weft_world_options* options, weft_world** world) {
  return attempt([&] {
    weft_world*& result = given(world, "the place for the world");
    weft::WorldOptions chosen;
    if (options != nullptr) chosen.seed = options->seed;
    if (options != nullptr && options->max_entities != 0) {
      chosen.max_entities = std::min<std::size_t>(chosen.max_entities, options->max_entities);
    }
    result = new weft_world{nullptr, std::make_shared<TypeHandles>(), weft::World(chosen)};
    result->world = &*result->owned;
  });
}

weft_status weft_detail_borrow_world(void* borrowed, uint64_t build, weft_world** world) {
  return attempt([&] {
    check_build(build);
    *world = new weft_world{static_cast<weft::World*>(borrowed), std::make_shared<TypeHandles>()};
  });
}

weft_status weft_world_free(weft_world* world) {
  return attempt([&] {
    if (world == nullptr) return;
    if (world->of_page) weft::detail::refuse(weft::ErrorKind::misuse, "cannot free a page's world");
    if (world->owned) admit_load(weft::detail::head_of(*world->owned), "weft_world_free");
    delete world;
  });
}

size_t weft_size(const weft_world* world) { return world == nullptr ? 0 : world->world->size(); }

uint64_t weft_tick_count(const weft_world* world) {
  return world == nullptr ? 0 : world->world->tick_count();
}

weft_status weft_compact(weft_world* world) {
  return attempt([&] { world_of(world).compact(); });
}

weft_status weft_validate(const weft_world* world) {
  return attempt([&] { world_of(world).validate(); });
}

weft_status weft_spawn(weft_world* world, const weft_value* values, size_t count,
                       weft_entity* entity) {
  return attempt([&] {
    const Entity spawned = spawn(world_of(world), values_of(values, count));
    if (entity != nullptr) *entity = spawned.bits();
  });
}

weft_status weft_destroy(weft_world* world, weft_entity entity) {
  return attempt(
      [&] { require_alive(world_of(world).destroy(Entity::from_bits(entity)), entity); });
}

weft_status weft_add(weft_world* world, weft_entity entity, const weft_value* values,
                     size_t count) {
  return attempt([&] {
    require_alive(add(world_of(world), Entity::from_bits(entity), values_of(values, count)),
                  entity);
  });
}

weft_status weft_remove(weft_world* world, weft_entity entity, const weft_type* type) {
  return attempt([&] {
    const runtime::Given component = value_of(type, nullptr);
    require_alive(runtime::remove(world_of(world), Entity::from_bits(entity), {&component, 1}),
                  entity);
  });
}

bool weft_alive(const weft_world* world, weft_entity entity) {
  return world != nullptr && world->world->alive(Entity::from_bits(entity));
}

bool weft_has(const weft_world* world, weft_entity entity, const weft_type* type) {
  return world != nullptr && type != nullptr &&
         find_component(state_in(world), Entity::from_bits(entity), *type->view).count != 0;
}

weft_status weft_get(const weft_world* world, weft_entity entity, const weft_type* type,
                     void* data) {
  return attempt([&] { get_component(state_in(world), Entity::from_bits(entity), type, data); });
}

weft_status weft_set(weft_world* world, weft_entity entity, const weft_type* type,
                     const void* data) {
  return attempt([&] {
    const runtime::Given value = value_of(type, data);
    given(value.outer, value.view->size(), "the data");
    if (set_fields(world_of(world), Entity::from_bits(entity), value)) return;
    fail_lacking(state_in(world), Entity::from_bits(entity), *value.view);
  });
}

weft_status weft_set_parent(weft_world* world, weft_entity child, weft_entity parent) {
  return attempt([&] {
    require_alive(world_of(world).set_parent(Entity::from_bits(child), Entity::from_bits(parent)),
                  child);
  });
}

weft_entity weft_parent(const weft_world* world, weft_entity child) {
  return world == nullptr ? 0 : world->world->parent(Entity::from_bits(child)).bits();
}

weft_status weft_set_resource(weft_world* world, const weft_type* type, const void* data) {
  return attempt([&] { set_resource(world_of(world), value_of(type, data)); });
}

weft_status weft_get_resource(const weft_world* world, const weft_type* type, void* data) {
  return attempt([&] {
    const runtime::Column column = find_resource(state_in(world), view_of(type));
    require_resource(column.count != 0, view_of(type));
    copy_out(view_of(type), column, data);
  });
}

weft_status weft_remove_resource(weft_world* world, const weft_type* type) {
  return attempt([&] {
    const runtime::View& view = view_of(type);
    require_resource(remove_resource(weft::detail::head_of(world_of(world)), view.type()), view);
  });
}

weft_status weft_emit(weft_world* world, const weft_type* type, const void* data) {
  return attempt([&] { emit(world_of(world), value_of(type, data)); });
}

weft_status weft_last_events(const weft_world* world, const weft_type* type, void* events,
                             size_t capacity, size_t* count) {
  return attempt([&] {
    size_t& result = given(count, "the place for the count");
    const weft::detail::Store* store = find_store(state_in(world), view_of(type).type());
    runtime::Column column =
        store == nullptr ? runtime::Column{} : runtime::events_of(store->last_events);
    const size_t all = std::exchange(column.count, std::min(column.count, capacity));
    copy_out(view_of(type), column, events);
    result = all;
  });
}
