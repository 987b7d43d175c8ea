#include "schedule/outputs.hpp"

#include "world/witness.hpp"

namespace weft::detail {
namespace {

std::size_t count_in(const std::byte* begin, const std::byte* end,
                     const Lifetime& lifetime) noexcept {
  return static_cast<std::size_t>(end - begin) / lifetime.size;
}

void drop_values(Step& step, std::uint32_t slot, const Lifetime& lifetime) noexcept {
  step.for_each_tape(slot, [&](Tape& tape) {
    tape.for_each_run([&](std::byte* begin, const std::byte* end) {
      destroy_at(lifetime, begin, count_in(begin, end, lifetime));
    });
    tape.clear();
  });
}

template <class Visit>
void for_each_value(Step& step, std::uint32_t slot, std::size_t size, Visit&& visit) {
  step.for_each_tape(slot, [&](const Tape& tape) {
    tape.for_each_run([&](std::byte* value, const std::byte* end) {
      for (; value != end; value += size) visit(value);
    });
  });
}

void share(WorldCore& world, const SystemInfo& system, Step& step, const Term* term,
           std::span<void* const> values, const Lifetime& lifetime) {
  Tape merged(world.pool);
  if (!world.partition->share({system, *step.pass.signature}, term, values, merged)) return;
  const std::uint32_t slot = term != nullptr ? term->slot : step.pass.signature->tapes;
  if (step.tasks == 0) step.ready_tapes(1);
  drop_values(step, slot, lifetime);
  step.tapes[slot].swap_records(merged);
}

Entity target_of(const std::byte* sent) noexcept { return *reinterpret_cast<const Entity*>(sent); }

void* component_of(WorldCore& world, Store& store, Entity entity) {
  const Location location = slot_at(world.state, entity.index()).location;
  if (store.type->in_tables() && !store.reports_writes() &&
      store.values.is_mine(chunk_of(location))) {
    return row_address(store.type->info, store.values.at(chunk_of(location)), row_of(location));
  }
  return write_access(world, entity, store);
}

}  // namespace

void deliver(WorldCore& world, Step& step, bool within) {
  const Signature& signature = *step.pass.signature;
  for (std::uint32_t i = 0; signature.has(Role::events_out) && i < signature.size; ++i) {
    const Term& term = signature.data[i];
    if (term.role != Role::events_out) continue;
    Store& store = *step.stores[i];
    check_shareable(world, *term.type);
    world.note_events(store);
    step.for_each_tape(term.slot, [&](const Tape& tape) {
      tape.for_each_run([&](std::byte* begin, const std::byte* end) {
        append_events(within ? store.input : store.events, *store.type, begin,
                      count_in(begin, end, store.type->element), !within);
      });
    });
    drop_values(step, term.slot, store.type->element);
  }
  for (const Term& term : signature.terms()) {
    if (term.role != Role::commands) continue;
    step.for_each_tape(term.slot, [&](Tape& tape) { apply_commands(world, tape); });
  }
}

void* fold_results(Step& step, const ReductionInfo& reduction) {
  void* first = nullptr;
  for_each_value(step, step.pass.signature->tapes, reduction.lifetime.size,
                 [&](std::byte* partial) {
                   if (first == nullptr) {
                     first = partial;
                   } else {
                     reduction.fold(step.scope.function, first, partial);
                   }
                 });
  return first;
}

void share_outputs(WorldCore& world, const SystemInfo& system, Step& step, const Term& term) {
  const Lifetime& lifetime = term.role == Role::effects ? term.effect->sent : term.type->lifetime;
  Vector<void*> values(world.pool);
  for_each_value(step, term.slot, lifetime.size,
                 [&](std::byte* value) { values.push_back(value); });
  share(world, system, step, &term, values, lifetime);
}

void* share_result(WorldCore& world, const SystemInfo& system, Step& step, void* result) {
  const std::span<void* const> values(&result, result != nullptr ? 1 : 0);
  share(world, system, step, nullptr, values, system.reduction.lifetime);
  return fold_results(step, system.reduction);
}

void drop_results(Step& step, const ReductionInfo& reduction) noexcept {
  drop_values(step, step.pass.signature->tapes, reduction.lifetime);
}

void drop_outputs(Step& step) noexcept {
  for (const Term& term : step.pass.signature->terms()) {
    if (term.role == Role::commands) step.for_each_tape(term.slot, drop_commands);
    if (term.role == Role::events_out) drop_values(step, term.slot, term.type->lifetime);
    if (term.role == Role::effects) drop_values(step, term.slot, term.effect->sent);
  }
}

void EffectApplier::apply(WorldCore& world, Store& store, const Term& term,
                          std::span<const Sender> senders) {
  const EffectInfo& info = *term.effect;
  const auto for_each_live = [&](auto&& visit) {
    for (const Sender& sender : senders) {
      for_each_value(*sender.step, sender.slot, info.sent.size, [&](std::byte* sent) {
        if (find_slot(world.state, target_of(sent)) != nullptr) visit(sent);
      });
    }
  };
  const Finally clean_up([&] {
    for (const Entity target : targets_) places_[target.index()] = 0;
    targets_.clear();
    for (const Sender& sender : senders) drop_values(*sender.step, sender.slot, info.sent);
  });

  std::size_t total = 0;
  for_each_live([&](const std::byte* sent) {
    const Entity target = target_of(sent);
    if (target.index() >= places_.size()) places_.resize(world.state.slot_count);
    if (places_[target.index()] == 0) targets_.push_back(target);
    ++places_[target.index()];
    ++total;
  });
  if (total == 0) return;

  const Element element{info.effect, world.pool};
  List grouped;
  const Finally free_effects([&] { clear(grouped); });
  reserve(grouped, element, total);
  std::uint32_t start = 0;
  for (const Entity target : targets_) start += std::exchange(places_[target.index()], start);
  for_each_live([&](std::byte* sent) {
    info.unwrap(grouped.page + places_[target_of(sent).index()]++ * element.size, sent);
  });
  set_size(grouped, start);

  const HookScope scope(world);
  apply_groups(world, store, term, grouped.page);
  scope.settle();
}

void EffectApplier::apply_groups(WorldCore& world, Store& store, const Term& term,
                                 const std::byte* effects) const {
  const EffectInfo& info = *term.effect;
  const GateScope changing(world, gate_changing);
  const Element element{info.value, world.pool};
  std::byte* old = (store.observed & observer_replace) != 0 ? new_page(element, 1) : nullptr;
  const Finally free_old([&] { release(old); });
  std::uint32_t start = 0;
  for (const Entity target : targets_) {
    const std::uint32_t first = std::exchange(start, places_[target.index()]);
    void* component = component_of(world, store, target);
    if (component == nullptr) continue;
    info.apply(component, effects + first * info.effect.size, start - first, old);
    if (old == nullptr) continue;
    const Finally destroy_old([&] { destroy_at(element, old); });
    run_replace_hooks(world, store, target, old);
  }
}

}  // namespace weft::detail
