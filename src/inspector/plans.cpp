#include "inspector/plans.hpp"

#include <algorithm>

namespace weft::detail::inspector {
namespace {

/// A schedule that has sat out this many ticks is forgotten.
constexpr std::uint64_t most_idle_runs = 600;

void add_part(KnownPlan& plan, KnownPlan::Part part) {
  PlanOutline own = outline_plan(*part.handle, part.fused);
  part.first = static_cast<std::uint32_t>(plan.outline.systems.size());
  part.end = part.first + static_cast<std::uint32_t>(own.systems.size());
  for (PlanOutline::System& system : own.systems) {
    for (auto& [other, why] : system.after) other += part.first;
    plan.outline.systems.push_back(std::move(system));
  }
  if (!plan.parts.empty() && !own.stages.empty()) own.stages[0].why = "another schedule begins";
  for (PlanOutline::Stage& stage : own.stages) {
    stage.first += part.first;
    stage.end += part.first;
    for (std::vector<std::uint32_t>& sweep : stage.sweeps) {
      for (std::uint32_t& system : sweep) system += part.first;
    }
    plan.outline.stages.push_back(std::move(stage));
  }
  plan.parts.push_back(part);
}

}  // namespace

const KnownPlan::Part& PlanTracker::note(const Supervisor::Run& run) {
  ++runs_;
  const std::span parts = plan_ ? std::span(plan_->parts) : std::span<const KnownPlan::Part>();
  const auto is_running = [&](const KnownPlan::Part& part) {
    return &*part.handle == &*run.plan && part.fused == run.fused;
  };
  const auto is_idle = [&](std::uint64_t last) { return runs_ - last > most_idle_runs; };
  const auto place =
      static_cast<std::size_t>(std::ranges::find_if(parts, is_running) - parts.begin());
  if (place < parts.size() && std::ranges::none_of(last_runs_, is_idle)) {
    last_runs_[place] = runs_;
    return parts[place];
  }
  auto next = std::make_shared<KnownPlan>();
  std::vector<std::uint64_t> last_runs;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    // A `DynamicSchedule` that has changed is the same schedule with another plan.
    if (i == place || is_idle(last_runs_[i]) || parts[i].schedule == run.schedule) continue;
    add_part(*next, parts[i]);
    last_runs.push_back(last_runs_[i]);
  }
  add_part(*next, {run.schedule, run.plan, run.fused});
  last_runs.push_back(runs_);
  last_runs_.swap(last_runs);
  plan_ = std::move(next);
  return plan_->parts.back();
}

}  // namespace weft::detail::inspector
