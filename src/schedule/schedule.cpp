#include "weft/schedule/schedule.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "schedule/runner.hpp"
#include "weft/schedule/supervisor.hpp"
#include "world/hooks.hpp"
#include "world/unmet.hpp"

namespace weft {
namespace detail {
namespace {

/// The schedules that this thread is running, innermost first: a system may tick another world.
struct RunningSchedule {
  const ScheduleBase* schedule;
  const RunningSchedule* outer;
};
thread_local const RunningSchedule* running_schedules = nullptr;

bool same_system(const SystemInfo& a, const SystemInfo& b) noexcept {
  return same_type(*a.type->name, *b.type->name);
}

/// Compilers share no name for a lambda, so its label comes from its parameters, and from how many
/// before it have the same.
void label_lambdas(Plan& plan) {
  std::map<std::string, std::uint32_t> earlier;
  for (PlannedSystem& system : plan.systems) {
    if (!system.name().starts_with("weft::")) continue;
    if (!portable_name(system.name()).ends_with("<lambda>")) continue;
    std::string terms;
    for_each_term(*system.info, [&](Member /*member*/, const Term& term) {
      if (term.type == nullptr) return;
      terms.append(saved_name(*term.type)).append(term.writes() ? "&" : ",");
    });
    system.label = 1 + hash_name(terms + std::to_string(earlier[terms]++)) % 999'999'999;
  }
}

void switch_entries(World& world, const Plan& plan, std::span<const Entry> entries, Switch change) {
  WorldCore& core = core_of(head_of(world));
  for (const Entry& entry : entries) {
    const PlannedSystem* planned = find_system(plan, *entry.system);
    if (planned == nullptr) {
      fail(ErrorKind::absent, "system ", *entry.system->type,
           " is not in this schedule; add it first");
    }
    check_write(core, *entry.system->type, 0, true);
    if (change == Switch::reset && entry.system->install_hooks != nullptr) {
      admit_outside_passes(core, "reset of a system with hooks");
    }
    const TypeRecord& type = *core.store_for(*entry.system->type).type;
    if (type.label == 0) type.label = planned->label;
  }
  claim_unmet(core, false);
  ++core.revision;
  const HookScope scope(core);
  for (const Entry& entry : entries) {
    Store& store = core.store_for(*entry.system->type);
    if (change == Switch::reset) {
      if (core.hooks != nullptr) core.hooks->run_for_members(store, HookKind::unmatch);
      store.system = {.disabled = store.system.disabled};
      if (entry.system->budget != 0) clear(store.row_stamps);
    } else {
      store.system.disabled = change == Switch::disable;
    }
  }
  if ((core.gate & ~gate_retired) == 0) scope.settle();
}

}  // namespace

Plan::Plan(std::span<const Entry> listed) : entries(listed.begin(), listed.end()) {
  for (const Entry& entry : entries) {
    if (entry.system->keeper != nullptr) keepers.push_back(entry.system->keeper);
  }
  for (const Keeper* keeper : keepers) keeper->retain();
}

Plan::~Plan() {
  for (const Keeper* keeper : keepers) keeper->release();
}

PlanHandle::PlanHandle(std::span<const Entry> entries) {
  auto plan = std::make_unique<Plan>(entries);
  order_systems(*plan);
  label_lambdas(*plan);
  form_stages(*plan);
  plan_ = plan.release();
}

PlanHandle::PlanHandle(const PlanHandle& other) noexcept : plan_(other.plan_) { ++plan_->owners; }

PlanHandle::~PlanHandle() {
  if (--plan_->owners == 0) release(*plan_);
}

void release(const Plan& plan) noexcept {
  if (--plan.references == 0) delete &plan;
}

const PlannedSystem* find_system(const Plan& plan, const SystemInfo& system) noexcept {
  const auto found = std::ranges::find_if(plan.systems, [&](const PlannedSystem& planned) {
    return same_system(*planned.info, system);
  });
  return found == plan.systems.end() ? nullptr : &*found;
}

void ScheduleBase::tick(World& world, Executor* executor, bool within) const {
  WorldCore& core =
      admit_between_ticks(head_of(world), within ? std::string_view("Schedule::run_within")
                                                 : std::string_view("Schedule::run"));
  const RunningSchedule running{this, running_schedules};
  running_schedules = &running;
  const Finally leave([&] { running_schedules = running.outer; });
  if (core.supervisor && core.supervisor->has_retired()) core.supervisor.reset();
  if (!core.supervisor || within) {
    run_tick(core, *plan_, fuses(), {options_, checkpoint_, executor, within});
    return;
  }
  const std::shared_ptr<Supervisor> supervisor = core.supervisor;
  Supervisor::Run run{world, this, plan_, fuses(), options_.profiler};
  supervisor->before_tick(run);
  const ScheduleOptions options{options_.fuse, options_.wide_vectors, run.profiler};
  run_tick(core, *plan_, fuses(), {options, checkpoint_, executor, false});
  supervisor->after_tick(run);
}

void supervise(World& world, std::shared_ptr<Supervisor> supervisor) {
  WorldCore& core = admit_between_ticks(head_of(world), "attaching an Inspector");
  if (core.supervisor && !core.supervisor->has_retired()) {
    fail(ErrorKind::misuse, "this world has an Inspector already; destroy that one first");
  }
  core.supervisor = std::move(supervisor);
}

void ScheduleBase::check_idle(std::string_view call) const {
  for (const RunningSchedule* running = running_schedules; running != nullptr;
       running = running->outer) {
    if (running->schedule != this) continue;
    fail(ErrorKind::misuse, call, " is not allowed while its schedule runs; call it between ticks");
  }
}

void ScheduleBase::apply(World& world, std::span<const Entry> entries, Switch change) const {
  switch_entries(world, *plan_, entries, change);
}

void switch_system(World& world, const Plan& plan, std::uint32_t system, bool disabled) {
  const auto entry = std::ranges::find(plan.entries, plan.systems[system].info, &Entry::system);
  switch_entries(world, plan, {entry, 1}, disabled ? Switch::disable : Switch::enable);
}

std::span<const Entry> ScheduleEditor::entries(const DynamicSchedule& schedule) noexcept {
  return (*schedule.plan_).entries;
}

void ScheduleEditor::replace(DynamicSchedule& schedule, std::span<const Entry> entries,
                             std::string_view call) {
  schedule.check_idle(call);
  schedule.plan_ = PlanHandle(entries);
}

void ScheduleEditor::apply(const DynamicSchedule& schedule, World& world,
                           std::span<const Entry> entries, Switch change) {
  schedule.apply(world, entries, change);
}

}  // namespace detail

void DynamicSchedule::append(std::span<const detail::Entry> entries) {
  std::vector<detail::Entry> all = (*plan_).entries;
  all.insert(all.end(), entries.begin(), entries.end());
  detail::ScheduleEditor::replace(*this, all, "DynamicSchedule::add");
}

bool DynamicSchedule::erase(std::span<const detail::Entry> entries) {
  check_idle("DynamicSchedule::remove");
  std::vector<detail::Entry> all = (*plan_).entries;
  const auto named = [&](const detail::Entry& entry) {
    return std::ranges::any_of(entries, [&](const detail::Entry& other) {
      return detail::same_system(*entry.system, *other.system);
    });
  };
  if (std::erase_if(all, named) == 0) return false;
  plan_ = detail::PlanHandle(all);
  return true;
}

bool DynamicSchedule::holds(std::span<const detail::Entry> entries) const noexcept {
  return std::ranges::all_of(entries, [&](const detail::Entry& entry) {
    return detail::find_system(*plan_, *entry.system) != nullptr;
  });
}

}  // namespace weft
