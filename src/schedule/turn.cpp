#include "schedule/turn.hpp"

#include <algorithm>
#include <array>

#include "schedule/budget.hpp"
#include "world/hooks.hpp"

namespace weft::detail {
namespace {

constexpr std::string_view member_names[] = {"enabled", "init", "start", "each", "finish"};

/// One row, whose every column is the null entity: all that a call without rows can ask for.
const Word* no_row() noexcept {
  static constexpr Entity nobody;
  static constexpr auto segment = [] {
    std::array<Word, segment_head + max_columns> words{{{1}, {0}}};
    for (std::size_t i = segment_head; i < words.size(); ++i) {
      words[i] = {.pointer = const_cast<Entity*>(&nobody)};
    }
    return words;
  }();
  return segment.data();
}

/// Calls `visit` with each type whose changes a signature, or a query in it, filters on.
template <class Visit>
void for_each_filtered(const Signature& signature, const Visit& visit) {
  for (const Term& term : signature.terms()) {
    if (term.role == Role::added || term.role == Role::changed) visit(*term.type);
    if (term.role == Role::query) for_each_filtered(*term.nested, visit);
  }
}

bool is_simple(const PlannedSystem& system) noexcept {
  const SystemInfo& info = *system.info;
  bool simple = system.shared() && info.type->tag && info.every == 1 && info.budget == 0 &&
                info.reduction.fold == nullptr && info.needs.empty() &&
                info.install_hooks == nullptr &&
                std::ranges::any_of(system.alternatives, &std::span<const Condition>::empty);
  for (const Member member : {member_enabled, member_init, member_start, member_finish}) {
    simple = simple && system.signature(member) == nullptr;
  }
  for_each_term(info, [&](Member /*member*/, const Term& term) {
    simple = simple &&
             (term.role <= Role::any_of || term.role == Role::random || term.role == Role::nothing);
  });
  return simple;
}

}  // namespace

Turn::Turn(WorldCore& world, const PlannedSystem& system, std::uint32_t place)
    : system_(system),
      pool_(*world.pool),
      store_(world.store_for(*system.info->type)),
      chosen_(world.pool),
      place_(place),
      simple_(is_simple(system)) {
  if (store_.type->label == 0) store_.type->label = system.label;
  if (system.info->install_hooks != nullptr) {
    // In the family's record, so that a fork has the hooks before it has run the schedule.
    store_.type->install_system_hooks = system.info->install_hooks;
    world.store_for(*store_.type);
  }
  Finally undo([&] { free_steps(); });
  for (std::uint32_t member = 0; member < member_count; ++member) {
    const Signature* signature = system.info->members[member].signature;
    if (signature == nullptr) continue;
    Step& step = *(steps_[member] = pool_.make<Step>(pool_));
    const bool reduces = member == member_each && system.info->reduction.fold != nullptr;
    step.bind({&world.state, &world, Source::Mode::exclusive}, *signature, reduces ? 1 : 0);
    step.scope.function = system.info->context != nullptr ? system.info->context : tag_bytes;
    step.scope.source.in_tasks = signature->has(Role::executor);
    step.scope.source.place = place * static_cast<std::uint32_t>(member_count) + member + 1;
    if (!signature->per_row) step.scope.source.mode = Source::Mode::exclusive;
    for_each_filtered(*signature, [&](const TypeInfo& type) {
      world.store_for(type);  // Before the tick, in case a load has left it tracked.
      filters_changes_ = true;
    });
  }
  undo.dismiss();
}

Turn::~Turn() { free_steps(); }

void Turn::free_steps() noexcept {
  for (Step* step : steps_) {
    if (step != nullptr) pool_.unmake(step);
  }
}

void Turn::choose_kernel(bool wide, bool metered) noexcept {
  Step* step = steps_[member_each];
  if (step == nullptr) return;
  meter_.kernel = choose(system_.info->kernels, wide);
  meter_.stride = segment_head + step->pass.signature->columns;
  step->kernel = metered ? &metered_kernel : meter_.kernel;
  step->listed_kernel = metered ? nullptr : system_.info->kernels.listed;
  step->scope.probe = &meter_;
}

void Turn::make_default_state(WorldCore& world) {
  if (store_.resource.page == nullptr && system_.info->make_state != nullptr) {
    system_.info->make_state(*world.owner);
  }
}

bool Turn::is_due(const TickContext& tick, std::span<Turn* const> all) const noexcept {
  const std::uint64_t every = system_.info->every;
  return !store_.system.disabled && !system_.needs_absent &&
         (every == 1 || tick.world.state.tick % every == 0) &&
         std::ranges::all_of(system_.needs,
                             [&](std::uint32_t other) { return all[other]->ran_; }) &&
         system_.conditions_hold(tick.world.state);
}

void Turn::track_filtered(WorldCore& world, Member member) const {
  if (!filters_changes_) return;
  for_each_filtered(*system_.signature(member),
                    [&](const TypeInfo& type) { world.track(world.store_for(type)); });
}

void Turn::leave(const TickContext& tick, Member member) noexcept {
  if (filters_changes_) store_.system.last_calls[member] = clock(tick, member);
  tick.world.state.clock = clock(tick, member) + 1;
}

/// Finds the state and checks the resources.
Step& Turn::enter(const TickContext& tick, Member member) {
  const TypeInfo& type = *system_.info->type;
  Step& step = *steps_[member];
  tick.world.running_system = &type;
  if (!type.tag) {
    make_default_state(tick.world);
    if (store_.resource.page == nullptr) {
      fail(ErrorKind::absent, "system ", type,
           " has no default constructor; give the world its state with set_resource");
    }
    if (system_.info->members[member].writes_state) write_resource(tick.world, type);
  }
  if (step.pass.signature->has(Role::resource)) admit(step.pass);
  if (!type.tag) {
    step.scope.function = value_of(*store_.type, store_.resource.page);
  }
  step.scope.executor = &tick.executor;
  step.scope.within = tick.within;
  step.scope.source.since = store_.system.last_calls[member];
  return step;
}

/// The same for a call with no rows, which has one set of tapes.
Step& Turn::enter_alone(const TickContext& tick, Member member) {
  tick.world.state.clock = clock(tick, member);
  track_filtered(tick.world, member);
  Step& step = enter(tick, member);
  if (step.tapes_per_task != 0) step.ready_tapes(1);
  step.scope.tapes = step.tapes.data();
  return step;
}

void Turn::deliver_outputs(const TickContext& tick, Step& step) const {
  const Signature& signature = *step.pass.signature;
  Partition* partition = tick.world.partition;
  if (partition != nullptr) {
    for (const Term& term : signature.terms()) {
      if (term.role == Role::events_out) share_outputs(tick.world, *system_.info, step, term);
    }
  }
  if (signature.tapes != 0) deliver(tick.world, step, tick.within);
  if (partition != nullptr) partition->after({*system_.info, signature});
}

bool Turn::call(const TickContext& tick, Member member, void* reduction) {
  if (steps_[member] == nullptr) return true;
  const std::int64_t start = tick.recorder ? now() : 0;
  if (tick.world.partition != nullptr) announce(tick, member);
  Step& step = enter_alone(tick, member);
  const bool answer = system_.info->members[member].call(step.scope, no_row(), reduction);
  leave(tick, member);
  deliver_outputs(tick, step);
  if (tick.recorder) {
    meter_.time += now() - start;
    tick.recorder->add_span(member_names[member], system_.name(), start);
  }
  return answer;
}

void Turn::open_in_full(const TickContext& tick, std::span<Turn* const> all) {
  ran_ = is_due(tick, all) && call(tick, member_enabled);
  const bool has_hooks = system_.info->install_hooks != nullptr;
  if (ran_ && (steps_[member_init] != nullptr || has_hooks) && !store_.system.initialised) {
    call(tick, member_init);
    store_.system.initialised = true;
    if (has_hooks) {
      tick.world.state.clock = clock(tick, member_init) + 1;
      tick.world.running_system = system_.info->type;
      const HookScope scope(tick.world);
      tick.world.hooks->run_for_members(store_, HookKind::match);
      scope.settle();
    }
  }
  const bool passes = ran_ && call(tick, member_start);
  Step* each = steps_[member_each];
  if (each == nullptr) return;
  each->active = passes;
  // Now, because starting to track a type drops what the stage's other passes have looked up.
  if (passes) track_filtered(tick.world, member_each);
}

const Vector<Span>* Turn::ready_pass_in_full(const TickContext& tick) {
  Pass& pass = enter(tick, member_each).pass;
  const std::size_t budget = system_.info->budget;
  if (pass.signature->filters_changes()) {
    pass.since = budget == 0 ? store_.system.last_calls[member_each] : 0;
    pass.seen = budget == 0 ? nullptr : &store_;
  }
  if (pass.signature->pins) pin(pass, true);
  pinned_ = pass.signature->pins;
  if (!system_.shared()) guarded_ = raise_guard(pass);
  if (budget == 0) return nullptr;
  choose_rows(pass, budget, store_.system, chosen_);
  return &chosen_;
}

void Turn::release_pass() noexcept {
  if (std::exchange(pinned_, false)) unpin(steps_[member_each]->pass);
  if (std::exchange(guarded_, false)) lower_guard(steps_[member_each]->pass);
}

void Turn::run_once(const TickContext& tick) {
  const std::int64_t start = tick.recorder ? now() : 0;
  Step& step = enter_alone(tick, member_each);
  const Signature& signature = *step.pass.signature;

  // With World& or a Query of its own it is like `start`; otherwise it is a pass.
  if (!signature.has(Role::world) && !signature.has(Role::query)) guarded_ = raise_guard(step.pass);
  std::optional<GateScope> read_only;
  if (system_.info->any_thread) read_only.emplace(tick.world, gate_parallel);
  step.kernel(step.scope, no_row(), 1, 0, 1);
  release_pass();
  if (tick.recorder) tick.recorder->add_span(member_names[member_each], system_.name(), start);
}

void Turn::close_in_full(const TickContext& tick) {
  tick.world.running_system = system_.info->type;
  const ReductionInfo& reduction = system_.info->reduction;
  void* result = nullptr;
  if (in_pass()) {
    const std::int64_t start = tick.recorder ? now() : 0;
    Step& step = *steps_[member_each];
    leave(tick, member_each);
    if (step.pass.seen != nullptr) mark_seen(step.pass, store_, chosen_);
    if (reduction.fold != nullptr) result = fold_results(step, reduction);
    deliver_outputs(tick, step);
    if (reduction.fold != nullptr && tick.world.partition != nullptr) {
      result = share_result(tick.world, *system_.info, step, result);
    }
    if (tick.recorder && step.tapes_per_task != 0) {
      meter_.time += now() - start;
      tick.recorder->add_span("outputs", system_.name(), start);
    }
  }
  call(tick, member_finish, result);
  if (reduction.fold != nullptr) drop_results(*steps_[member_each], reduction);
}

void Turn::abandon() noexcept {
  release_pass();
  meter_.rows = 0;
  meter_.time = 0;
  for (Step* step : steps_) {
    if (step != nullptr) drop_outputs(*step);
  }
  if (system_.info->reduction.fold != nullptr)
    drop_results(*steps_[member_each], system_.info->reduction);
}

}  // namespace weft::detail
