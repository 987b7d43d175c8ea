#include "mods/mod_system.hpp"

#include <algorithm>

#include "mods/passes.hpp"
#include "mods/requests.hpp"
#include "weft/world/contents.hpp"

namespace weft::detail::mods {
namespace {

std::vector<runtime::Need> needs_of(const Manifest& manifest) {
  std::vector<runtime::Need> needs{{runtime::Use::world}};
  for (const Manifest::KnownType& type : manifest.types) {
    if ((type.permissions & may_receive) != 0) needs.push_back({runtime::Use::events, type.view});
    if ((type.permissions & may_emit) != 0) needs.push_back({runtime::Use::emit, type.view});
  }
  return needs;
}

}  // namespace

bool holds_any(const State& state, const TypeInfo& type) noexcept {
  const Store* store = find_store(state, type);
  if (store == nullptr) return false;
  const auto has_it = [&](const Table& table) {
    return std::ranges::count(types_in(table), store->type) != 0;
  };
  return store->count != 0 || store->resource.page != nullptr ||
         std::ranges::any_of(std::span(state.tables.as<const Table>(), state.tables.size), has_it);
}

ModSystem::ModSystem(std::unique_ptr<Sandbox> sandbox, Manifest manifest,
                     std::shared_ptr<const Permit> permit)
    : System({joined("mod.", manifest.name), manifest.after, manifest.before}, needs_of(manifest)),
      sandbox_(std::move(sandbox)),
      manifest_(std::move(manifest)),
      permit_(std::move(permit)) {}

std::vector<const TypeInfo*> ModSystem::other_layouts(const State& state) const {
  std::vector<const TypeInfo*> others;
  for (const Store* store : std::span(state.stores, state.store_count)) {
    if (store == nullptr || info_of(*store->type).keeper == nullptr) continue;
    const TypeName& name = *info_of(*store->type).name;
    const auto replaces = [&](const Manifest::KnownType& type) {
      return type.own && type.view->name() == name.text &&
             !same_type(*type.view->type().name, name);
    };
    if (std::ranges::any_of(manifest_.types, replaces)) others.push_back(&info_of(*store->type));
  }
  return others;
}

bool ModSystem::take(const runtime::Page& page) {
  World& world = *page.scope.source.world->owner;
  const ModState* state = find_state(world, manifest_.name, digest());
  if (state != nullptr && !state->fault.empty()) return true;
  const ModMemory untouched;
  const std::string why = run_turn(world, page, state != nullptr ? state->memory : untouched);
  if (why.empty()) return true;
  const std::string line =
      joined("mod ", manifest_.name, " was disabled in tick ", world.tick_count(), ": ") + why;
  own_state(world, manifest_.name, digest()).fault = line;
  sandbox_->report(line);
  return true;
}

std::string ModSystem::run_turn(World& world, const runtime::Page& page, const ModMemory& memory) {
  std::unique_lock lock(mutex_);
  Requests requests(*sandbox_, manifest_, world, page);
  const Manifest::System* running = nullptr;
  log_.clear();
  try {
    sandbox_->begin_turn(memory);
    for (const TypeInfo* old : other_layouts(head_of(world).state)) {
      if (!holds_any(head_of(world).state, *old)) continue;
      fault("found ", old->name->text,
            " as another version has it; call Mod::declare and Mod::enable");
    }
    Passes passes(*sandbox_, manifest_, requests, log_, world);
    for (const Manifest::System& system : manifest_.systems) passes.run(*(running = &system));
  } catch (const Fault& failure) {
    log_.undo();
    fuel_used_ = sandbox_->fuel_used();
    return (running == nullptr ? "it " : joined("its system ", running->name, " ")) + failure.deed;
  }
  fuel_used_ = sandbox_->fuel_used();
  const ModMemory& left = sandbox_->end_turn();
  if (left != memory) own_state(world, manifest_.name, digest()).memory = left;
  lock.unlock();
  requests.commit();
  return {};
}

}  // namespace weft::detail::mods
