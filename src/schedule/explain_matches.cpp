// Which of a schedule's systems match one entity, and why the others do not.
#include "schedule/plan.hpp"
#include "storage/state.hpp"
#include "weft/schedule/schedule.hpp"

namespace weft::detail {
namespace {

std::string component_name(const Term& term) {
  const std::string_view name = term.type->contents().name;
  if ((term.duty & link_duties) == 0) return std::string(name);
  return std::string(term.duty == duty_outgoing ? "Targets" : "Sources")
      .append(name.substr(name.find('<')));
}

/// For a type that a parameter takes as a component, and the world holds as something else.
std::string_view other_use(const Store* store) noexcept {
  if (store != nullptr && store->resource.page != nullptr) return " (for the resource, take Res)";
  if (store != nullptr && store->has_events) return " (for the events, take In)";
  return "";
}

/// Empty if it matches.
std::string obstacles(const Signature& signature, const State& state, Entity entity) {
  std::string reasons;
  const auto note = [&](std::string_view how, std::string_view what) {
    reasons.append(reasons.empty() ? "" : "; ").append(how).append(what);
  };
  const Layout& layout = *table_at(state, slot_at(state, entity.index()).location).layout;
  for (const TypeRecord* type : layout.types) {
    if ((type->info.duty & signature.hidden_by(layout.hidden)) != 0) {
      note("it is hidden by ", type->info.contents().name);
    }
  }
  std::string options;
  bool has_option = false;
  const std::span<const Term> terms = signature.terms();
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Term& term = terms[i];
    if (!term.of_row()) continue;
    const Store* store = find_store(state, *term.type);
    const bool has = has_component(state, store, entity);
    const std::string name = component_name(term);
    if (term.demands() && !has) note("it lacks ", std::string(name).append(other_use(store)));
    if (term.role == Role::excluded && has) note("it has ", name);
    if (term.role != Role::any_of) continue;
    options.append(options.empty() ? "" : ", ").append(name);
    has_option = has_option || has;
    if (!ends_parameter(terms, i)) continue;
    if (!std::exchange(has_option, false)) note("it has none of ", options);
    options.clear();
  }
  return reasons;
}

}  // namespace

std::string ScheduleBase::explain_matches(const State& state, Entity entity) const {
  if (find_slot(state, entity) == nullptr) return {};
  std::string text = "systems\n";
  for (const PlannedSystem& system : (*plan_).systems) {
    if (!system.has_pass()) continue;
    const Signature& signature = *system.signature(member_each);
    const std::string reasons = obstacles(signature, state, entity);
    text.append("  ").append(system.name());
    text.append(reasons.empty() ? " matches" : " does not match: ").append(reasons);
    for (const Term& term : signature.terms()) {
      if (!reasons.empty() || (term.role != Role::added && term.role != Role::changed)) continue;
      text.append(", when ").append(term.type->contents().name);
      text.append(term.role == Role::added ? " was added" : " has changed");
    }
    if (!system.conditions_hold(state)) text.append(" (its When does not hold)");
    const Store* store = find_store(state, *system.info->type);
    text.append(store != nullptr && store->system.disabled ? " (disabled)\n" : "\n");
  }
  return text;
}

}  // namespace weft::detail
