#include "world/restore_witness.hpp"

#include <algorithm>

#include "world/diff.hpp"
#include "world/feed.hpp"

namespace weft::detail {
namespace {

/// A null `store` stands for entities.
Side side_in(const State& state, const Store* store) noexcept {
  return {state, store == nullptr ? nullptr : store_at(state, store->type->id), store == nullptr};
}

bool follows_restores(const Hook* hook) noexcept { return hook->options.on_restore; }

}  // namespace

bool RestoreWitness::is_wanted(const Hooks& hooks) noexcept {
  return std::ranges::any_of(hooks.all(), follows_restores);
}

Vector<Entity> RestoreWitness::candidates(const Hook& hook) const {
  Vector<Entity> found(world_.pool);
  const auto note = [&](Entity entity, const void* /*value*/, const void* /*other*/) {
    found.push_back(entity);
  };
  // A system that has run on one side only has all its entities on that side only.
  const bool comparable = hook.active(world_.state) == hook.active(other_);
  const auto compare = [&](const Store* store) {
    const Side here = side_in(world_.state, store);
    const Side there = side_in(other_, store);
    const Side nowhere{empty_state, nullptr};
    for_each_unshared(here, comparable ? there : nowhere, false, note);
    for_each_unshared(there, comparable ? here : nowhere, false, note);
  };
  compare(nullptr);
  for (const Hook::Clause& clause : hook.clauses) {
    if (clause.store->type->versioned()) compare(clause.store);
  }
  for (const Graveyard::Reversal& reversal : reversals_) found.push_back(reversal.entity);
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

const Graveyard::Reversal* RestoreWitness::find_reversal(Entity entity,
                                                         const Store& store) const noexcept {
  for (const auto& reversal :
       std::ranges::equal_range(reversals_, entity, {}, &Graveyard::Reversal::entity)) {
    if (reversal.store == &store) return &reversal;
  }
  return nullptr;
}

bool RestoreWitness::will_match(const Hook& hook, Entity entity) const noexcept {
  const bool alive_now = find_slot(world_.state, entity) != nullptr;
  return hook.active(other_) && find_slot(other_, entity) != nullptr &&
         hook.matches([&](const Store& store) {
           if (const auto* reversal = find_reversal(entity, store)) return reversal->present;
           // An unversioned value in the slot of an entity that is dead now is another entity's.
           return (alive_now || store.type->versioned()) &&
                  has_component(other_, store_at(other_, store.type->id), entity);
         });
}

bool RestoreWitness::will_swap_value(const Hook& hook, Entity entity) const noexcept {
  return std::ranges::any_of(hook.clauses, [&](const Hook::Clause& clause) {
    return clause.kind == Hook::Clause::Kind::required &&
           find_reversal(entity, *clause.store) != nullptr;
  });
}

void RestoreWitness::before(bool aborting) {
  if (world_.hooks == nullptr) return;
  std::ranges::copy_if(world_.hooks->all(), std::back_inserter(hooks_), follows_restores);
  if (aborting && world_.graveyard != nullptr) reversals_ = world_.graveyard->reversals();
  const GateScope restoring(world_, gate_restoring);
  Vector<Hooks::Due> departures(world_.pool);
  for (Hook* hook : hooks_) {
    if (hook->kind == HookKind::replace) continue;
    const bool arriving = hook->kind == HookKind::match;
    for (const Entity entity : candidates(*hook)) {
      const bool now = hook->active(world_.state) && hook->matches(world_.state, entity);
      const bool then = will_match(*hook, entity);
      if ((arriving ? then : now) && (now != then || will_swap_value(*hook, entity))) {
        (arriving ? arrivals_ : departures).push_back({hook, entity, nullptr});
      }
    }
  }
  for (const Hooks::Due& due : departures) world_.hooks->run(*due.hook, due.entity);
  scope_.settle();
}

void RestoreWitness::report_to_feeds() const {
  Finally give_up([&] {
    for (const auto& feed : world_.feeds) feed->record_overflow();
  });
  for (const auto& feed : world_.feeds) {
    if (feed->store != nullptr && !feed->store->type->versioned()) continue;
    for_each_change(
        side_in(other_, feed->store), side_in(world_.state, feed->store), feed->equal,
        [&](Change::Kind kind, Entity entity, const void* /*old*/) { feed->record(entity, kind); });
  }
  give_up.dismiss();
}

void RestoreWitness::run_replace_hook(Hook& hook) const {
  if (!hook.replaced->type->versioned() || !hook.active(other_)) return;
  for_each_change(side_in(other_, hook.replaced), side_in(world_.state, hook.replaced), hook.equal,
                  [&](Change::Kind kind, Entity entity, const void* old) {
                    if (kind == Change::modified && hook.matches(other_, entity) &&
                        hook.matches(world_.state, entity)) {
                      world_.hooks->run(hook, entity, old);
                    }
                  });
}

void RestoreWitness::after() {
  report_to_feeds();
  const GateScope restoring(world_, gate_restoring);
  auto next = arrivals_.begin();
  for (Hook* hook : hooks_) {
    if (hook->kind == HookKind::replace) run_replace_hook(*hook);
    for (; next != arrivals_.end() && next->hook == hook; ++next) {
      if (hook->matches(world_.state, next->entity)) world_.hooks->run(*hook, next->entity);
    }
  }
  scope_.settle();
}

}  // namespace weft::detail
