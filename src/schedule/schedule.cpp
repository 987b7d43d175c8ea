#include "weft/schedule/schedule.hpp"

#include <algorithm>
#include <memory>

#include "schedule/runner.hpp"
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

}  // namespace

PlanHandle::PlanHandle(std::span<const Entry> entries) {
  auto plan = std::make_unique<Plan>();
  plan->entries.assign(entries.begin(), entries.end());
  order_systems(*plan);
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
  run_tick(core, *plan_, fuses(), {options_, checkpoint_, executor, within});
}

void ScheduleBase::check_idle(std::string_view call) const {
  for (const RunningSchedule* running = running_schedules; running != nullptr;
       running = running->outer) {
    if (running->schedule != this) continue;
    fail(ErrorKind::misuse, call, " is not allowed while its schedule runs; call it between ticks");
  }
}

void ScheduleBase::apply(World& world, std::span<const Entry> entries, Switch change) const {
  WorldCore& core = core_of(head_of(world));
  for (const Entry& entry : entries) {
    if (find_system(*plan_, *entry.system) == nullptr) {
      fail(ErrorKind::absent, "system ", *entry.system->type,
           " is not in this schedule; add it first");
    }
    check_write(core, *entry.system->type, 0, true);
    if (change == Switch::reset && entry.system->install_hooks != nullptr) {
      admit_outside_passes(core, "reset of a system with hooks");
    }
    core.store_for(*entry.system->type);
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

}  // namespace detail

void DynamicSchedule::append(std::span<const detail::Entry> entries) {
  check_idle("DynamicSchedule::add");
  std::vector<detail::Entry> all = (*plan_).entries;
  all.insert(all.end(), entries.begin(), entries.end());
  plan_ = detail::PlanHandle(all);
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
