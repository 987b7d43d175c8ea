#include "world/hooks.hpp"

#include <algorithm>
#include <tuple>

#include "weft/world/world.hpp"

namespace weft {
namespace detail {
namespace {

/// A cascade may have this many commands, and some more for each entity and each first command.
constexpr std::uint64_t least_cascade = 1'000'000;
constexpr std::uint64_t cascade_per_entity = 16;

/// Declared hooks go first and by name, since the order in which types are met must not show.
auto precedence(const Hook* hook) noexcept {
  return std::tuple(hook->owner == nullptr, hook->of_system,
                    hook->owner == nullptr ? std::string_view() : hook->owner->type->text);
}

bool is_universal(const Hook& hook) noexcept {
  return hook.matches([](const Store& /*store*/) { return false; });
}

}  // namespace

bool Hook::matches(const State& state, Entity entity) const noexcept {
  return find_slot(state, entity) != nullptr && matches([&](const Store& store) {
           return has_component(state, store_at(state, store.type->id), entity);
         });
}

bool Hook::active(const State& state) const noexcept {
  if (removed || !of_system) return !removed;
  const Store* system = owner->type->versioned() ? store_at(state, owner->type->id) : owner;
  return system != nullptr && system->system.initialised;
}

Hooks::Hooks(WorldCore& world)
    : world_(world),
      ordered_(world.pool),
      by_type_(world.pool),
      universal_(world.pool),
      chosen_(world.pool),
      due_(world.pool),
      commands_(world.pool),
      constructions_(world.pool) {}

Hooks::~Hooks() {
  for (Hook* hook : ordered_) hook->dispose(*world_.pool);
}

Hooks& Hooks::of(WorldCore& world) {
  if (world.hooks == nullptr) world.hooks = world.pool->make<Hooks>(world);
  return *world.hooks;
}

HookId Hooks::add(Hook& hook) {
  static std::atomic<std::uint64_t> last_id{0};
  make_room(ordered_);
  make_room(universal_);
  by_type_.resize(std::max(by_type_.size(), world_.stores.size()));
  Finally undo([&] { unlist(hook); });
  const bool replaces = hook.kind == HookKind::replace;
  for (const Hook::Clause& clause : hook.clauses) {
    if (replaces && clause.store != hook.replaced) continue;
    by_type_[clause.store->type->id].push_back(&hook);
    clause.store->observed |= replaces ? observer_replace : observer_match;
  }
  undo.dismiss();
  if (is_universal(hook)) universal_.push_back(&hook);
  auto place =
      ordered_.insert(std::ranges::upper_bound(ordered_, precedence(&hook), {}, precedence), &hook);
  for (; place != ordered_.end(); ++place) {
    (*place)->rank = place == ordered_.begin() ? 0 : place[-1]->rank + 1;
  }
  world_.observers_changed();
  return hook.id = HookId{++last_id};
}

void Hooks::unlist(const Hook& hook) noexcept {
  std::erase(universal_, &hook);
  for (const Hook::Clause& clause : hook.clauses) {
    Vector<Hook*>& listed = by_type_[clause.store->type->id];
    std::erase(listed, &hook);
    clause.store->observed &= static_cast<std::uint8_t>(~(observer_match | observer_replace));
    for (const Hook* other : listed) {
      clause.store->observed |=
          other->kind == HookKind::replace ? observer_replace : observer_match;
    }
  }
}

bool Hooks::remove(HookId id) noexcept {
  const auto found = std::ranges::find(ordered_, id, &Hook::id);
  if (found == ordered_.end() || (*found)->removed || (*found)->owner != nullptr) return false;
  const HookScope scope(world_);
  return any_removed_ = (*found)->removed = true;
}

void Hooks::remove_declared(const Store& owner, bool of_system) noexcept {
  const HookScope scope(world_);
  for (Hook* hook : ordered_) {
    if (hook->owner == &owner && hook->of_system == of_system) any_removed_ = hook->removed = true;
  }
}

// A hook may remove itself, so it is disposed of only once none is running.
void Hooks::leave() noexcept {
  if (--depth_ != 0) return;
  drop_commands(*commands_.recording);
  drop_commands(*constructions_.recording);
  if (!std::exchange(any_removed_, false)) return;
  for (auto hook = ordered_.end();
       (hook = std::ranges::find(ordered_, true, &Hook::removed)) != ordered_.end();) {
    Hook& gone = **hook;
    ordered_.erase(hook);
    unlist(gone);
    gone.dispose(*world_.pool);
  }
  world_.observers_changed();
}

void Hooks::begin_choice(bool whole_entity) {
  chosen_.clear();
  due_.clear();
  if (whole_entity) chosen_.assign(universal_.begin(), universal_.end());
}

void Hooks::choose_for(const Store& store) {
  if ((store.observed & (observer_match | observer_replace)) == 0) return;
  for (Hook* hook : by_type_[store.type->id]) chosen_.push_back(hook);
}

std::span<Hook* const> Hooks::chosen() noexcept {
  if (chosen_.size() > 1) {
    std::ranges::sort(chosen_, {}, &Hook::rank);
    chosen_.erase(std::unique(chosen_.begin(), chosen_.end()), chosen_.end());
  }
  return chosen_;
}

void Hooks::run(Hook& hook, Entity entity, const void* old) {
  if (!hook.active(world_.state)) return;
  Tape& tape = *(hook.constructs ? constructions_ : commands_).recording;
  if (tape.empty()) begin_commands(world_, tape);
  const std::uint32_t before = tape.commands;
  hook.run(entity, tape, old);
  if (!commands_.applying && !constructions_.applying) return;
  cascade_size_ += tape.commands - before;
  if (cascade_size_ > cascade_limit_) {
    fail(ErrorKind::limit,
         "an endless cascade: the commands of hooks have led hooks to give more than ",
         cascade_limit_, " commands, the last from a hook on ",
         is_universal(hook) ? std::string_view("every entity") : hook.clauses[0].store->type->text,
         "; break the cycle among the hooks");
  }
}

void Hooks::run_postponed() {
  for (const Due& due : due_) run(*due.hook, due.entity, due.old);
}

void Hooks::apply(Queue& queue) {
  queue.applying = true;
  const Finally end([&] { queue.applying = false; });
  while (!queue.recording->empty()) {
    Tape* other = queue.tapes + (queue.recording == queue.tapes ? 1 : 0);
    apply_commands(world_, *std::exchange(queue.recording, other));
  }
}

void Hooks::apply_commands_in_waves() {
  if (constructions_.applying) return;
  if (commands_.applying) return apply(constructions_);
  cascade_size_ = 0;
  cascade_limit_ = least_cascade + cascade_per_entity * (std::uint64_t{world_.state.alive} +
                                                         commands_.recording->commands +
                                                         constructions_.recording->commands);
  apply(constructions_);
  apply(commands_);
}

void Hooks::run_for_matches(Hook& hook) {
  const State& state = world_.state;
  for (const Table& table : tables_of(state)) {
    const auto rules_out = [&](const Hook::Clause& clause) {
      return clause.kind == Hook::Clause::Kind::required && clause.store->type->in_tables() &&
             !table.layout->has(clause.store->type->id);
    };
    if (std::ranges::any_of(hook.clauses, rules_out)) continue;
    for (std::uint32_t chunk = table.first_chunk; chunk != none;
         chunk = chunk_at(state, chunk).next) {
      for (const Entity entity : std::span(entities_in(state, chunk), rows_in(table, chunk))) {
        if (hook.matches(state, entity)) run(hook, entity);
      }
    }
  }
}

void Hooks::run_for_members(const Store& system, HookKind kind) {
  const auto found = std::ranges::find_if(ordered_, [&](const Hook* hook) {
    return hook->owner == &system && hook->of_system && hook->kind == kind;
  });
  if (found != ordered_.end()) run_for_matches(**found);
}

// With no memory for a list, since this cannot fail.
void Hooks::bid_farewell() noexcept {
  const HookScope scope(world_);
  for (auto next = ordered_.begin(); next != ordered_.end(); ++next) {
    Hook& hook = **next;
    // Without `on_restore`, nothing has told a fork's hooks of what it began with.
    const bool uninformed = world_.forked && hook.owner != nullptr && !hook.options.on_restore;
    if (hook.kind != HookKind::unmatch || !hook.options.existing || uninformed) continue;
    succeeds([&] { run_for_matches(hook); });
    next = std::ranges::find(ordered_, &hook);
  }
}

}  // namespace detail

bool World::off(HookId hook) {
  detail::WorldCore& world = detail::core_of(*head_);
  if ((world.gate & detail::gate_parallel) != 0) detail::admit_outside_passes(world, "off");
  return world.hooks != nullptr && world.hooks->remove(hook);
}

}  // namespace weft
