#include "mods/requests.hpp"

#include <algorithm>

#include "mods/values.hpp"

namespace weft::detail::mods {
namespace {

using runtime::ChangeList;
using runtime::Column;
using runtime::View;

constexpr std::size_t max_values = 64;

struct GuestValue {
  std::uint32_t type, data;
};

/// The host's own mistake, which a mod must not turn into a failed tick.
void require_makeable(const View& view) {
  try {
    view.require_default();
  } catch (const Error&) {
    fault("made a ", view.name(), ", which has no default value");
  }
}

}  // namespace

std::uint32_t Requests::answer(Request request, const Arguments& given) {
  switch (request) {
    case Request::get: {
      const View& view = *manifest_.type(given.a, may_read, "read").view;
      return copy_out(view, find_component(state(), given.entity, view), given.b);
    }
    case Request::get_resource:
      return get_resource(given);
    case Request::set_resource:
      return set_resource(given);
    case Request::events:
      return receive(given);
    case Request::emit:
      emit(given);
      return 0;
    case Request::spawn:
    case Request::add:
      insert(request == Request::add ? ChangeList::Kind::add : ChangeList::Kind::spawn, given);
      return 0;
    case Request::remove:
      remove(given);
      return 0;
    case Request::destroy:
      require_permission(may_destroy, "destroyed an entity");
      changes_.record(ChangeList::Kind::destroy, given.entity);
      return 0;
    default:
      fault("made a declaration in a system; do that within WEFT_MOD");
  }
}

void Requests::require_permission(std::uint32_t permission, std::string_view deed) const {
  if ((manifest_.permissions & permission) != 0) return;
  fault(deed, ", but did not ask to ", permission == may_spawn ? "spawn" : "destroy");
}

std::size_t Requests::find_need(runtime::Use use, const View& view) const noexcept {
  const auto needs = turn_.terms.needs();
  const auto is_it = [&](const runtime::Need& need) {
    return need.use == use && need.view.get() == &view;
  };
  return static_cast<std::size_t>(std::ranges::find_if(needs, is_it) - needs.begin());
}

std::uint32_t Requests::copy_out(const View& view, const Column& column, std::uint32_t address) {
  const std::uint64_t bytes = std::uint64_t{column.count} * view.size();
  sandbox_.charge(bytes);
  view.read(sandbox_.bytes_at(address, bytes).data(), column);
  return static_cast<std::uint32_t>(column.count);
}

const std::byte* Requests::take_value(const Manifest::KnownType& type, std::uint32_t address,
                                      const Column& held) {
  const View& view = *type.view;
  sandbox_.charge(std::max(view.size(), view.type().lifetime.size));
  const std::byte* value = address == 0 ? nullptr : sandbox_.bytes_at(address, view.size()).data();
  const runtime::Scratch before(held.count * view.size());
  view.read(before.get(), held);
  if (value != nullptr) check_values(view, value, before.get(), 1);
  check_rules(type, value, value != nullptr ? held.first : nullptr);
  return value;
}

std::uint32_t Requests::get_resource(const Arguments& given) {
  const View& view = *manifest_.type(given.a, may_read, "read").view;
  const auto waiting = resources_.find(given.a);
  if (waiting == resources_.end()) return copy_out(view, find_resource(state(), view), given.b);
  sandbox_.charge(view.size());
  std::ranges::copy(waiting->second, sandbox_.bytes_at(given.b, view.size()).begin());
  return 1;
}

std::uint32_t Requests::set_resource(const Arguments& given) {
  const Manifest::KnownType& type = manifest_.type(given.a, may_write, "wrote");
  const View& view = *type.view;
  const Column held = find_resource(state(), view);
  if (held.count == 0 && !type.own) return 0;
  const std::byte* value = take_value(type, given.b, held);
  if (value == nullptr) fault("gave no value for the resource ", view.name());
  resources_[given.a].assign(value, value + view.size());
  return 1;
}

std::uint32_t Requests::receive(const Arguments& given) {
  const View& view = *manifest_.type(given.a, may_receive, "received").view;
  Column events = turn_.columns[find_need(runtime::Use::events, view)];
  if (given.c >= events.count) return 0;
  events.first += given.c * view.type().lifetime.size;
  events.count = std::min<std::size_t>(events.count - given.c, given.d);
  return copy_out(view, events, given.b);
}

void Requests::emit(const Arguments& given) {
  const Manifest::KnownType& type = manifest_.type(given.a, may_emit, "emitted");
  const View& view = *type.view;
  const std::byte* value = take_value(type, given.b);
  emitted_.push_back(
      {find_need(runtime::Use::emit, view), value == nullptr ? none : event_bytes_.size()});
  if (value != nullptr) event_bytes_.insert(event_bytes_.end(), value, value + view.size());
}

// It counts a value that replaces another too, which errs on the safe side.
void Requests::count_instance(const View& view) {
  const TypeInfo& type = view.type();
  if (type.key.index == weft::Index::unique)
    fault("gave an entity a ", view.name(), ", which must be unique");
  if (type.capacity == no_capacity) return;
  const Store* store = find_store(state(), type);
  if ((store == nullptr ? 0 : store->count) + ++instances_[&view] <= type.capacity) return;
  fault_at_limit("made more of ", view.name(), " than its capacity of ", type.capacity);
}

void Requests::insert(ChangeList::Kind kind, const Arguments& given) {
  if (kind == ChangeList::Kind::spawn) {
    require_permission(may_spawn, "spawned");
    if (++spawns_ > sandbox_.limits().spawns) {
      fault_at_limit("spawned more than ", sandbox_.limits().spawns,
                     " entities in a tick (ModLimits::spawns)");
    }
    if (state().alive + spawns_ > state().max_entities) {
      fault_at_limit("spawned more entities than the world can have");
    }
  }
  if (given.b > max_values)
    fault_at_limit("gave an entity more than ", max_values, " components at once");
  runtime::Given components[max_values];
  for (std::uint64_t i = 0; i < given.b; ++i) {
    const auto value = sandbox_.read<GuestValue>(given.a + i * sizeof(GuestValue));
    const Manifest::KnownType& type = manifest_.type(value.type, may_write, "gave an entity");
    const View& view = *type.view;
    if (!type.own) require_permission(may_spawn, "added a component of the host's");
    if (std::ranges::count(components, components + i, &view, &runtime::Given::view) != 0) {
      fault("gave an entity ", view.name(), " twice");
    }
    sandbox_.charge(sizeof(runtime::Given));
    require_makeable(view);
    count_instance(view);
    components[i] = {&view, take_value(type, value.data)};
  }
  record(kind, given.entity, {components, given.b});
}

void Requests::remove(const Arguments& given) {
  const Manifest::KnownType& type = manifest_.type(given.a, may_write, "removed");
  if (!type.own) require_permission(may_destroy, "removed a component of the host's");
  const runtime::Given component{type.view.get(), nullptr};
  record(ChangeList::Kind::remove, given.entity, {&component, 1});
}

void Requests::record(ChangeList::Kind kind, Entity entity,
                      std::span<const runtime::Given> components) {
  const bool spawns = kind == ChangeList::Kind::spawn;
  if (!footprint_) footprint_.emplace(state(), manifest_, sandbox_.limits());
  if (spawns || entity) {
    footprint_->change(spawns ? Entity() : entity, components, kind != ChangeList::Kind::remove);
  }
  changes_.record(kind, entity, components);
}

void Requests::commit() {
  for (const auto& [id, value] : resources_) {
    const View& view = *manifest_.types[id - 1].view;
    runtime::set_resource(world_, {&view, value.empty() ? tag_bytes : value.data()});
  }
  for (const Emitted& event : emitted_) {
    emit_to_tape(turn_, event.need,
                 event.offset == none ? nullptr : event_bytes_.data() + event.offset);
  }
  changes_.apply(world_);
}

}  // namespace weft::detail::mods
