// Which neighbouring systems can share a stage without changing the serial result.
//
// Joining a stage moves a system's opening members ahead of the earlier systems' passes and
// closing work, and its pass ahead of their closing work and in among their passes.
#include <algorithm>

#include "query/sweep.hpp"
#include "schedule/plan.hpp"

namespace weft::detail {
namespace {

struct Use {
  enum class Kind : std::uint8_t { component, resource, event };

  Kind kind;
  const TypeInfo* type;
  bool writes;
  bool own_row;
};

using Uses = std::vector<Use>;

struct Footprint {
  Uses opening;
  Uses pass;
  Uses closing;
  bool restructures_first = false;  ///< In an opening member.
  bool restructures_later = false;
};

bool same_data(const Use& a, const Use& b) noexcept {
  return a.kind == b.kind && same_type(*a.type->name, *b.type->name);
}

/// Gives whether the signature can change the world's structure.
bool collect(const Signature& signature, bool own_row, Uses& uses, Uses& emitted) {
  bool restructures = false;
  for (const Term& term : signature.terms()) {
    const bool change_filter = term.role == Role::added || term.role == Role::changed;
    if (change_filter || (term.of_row() && term.access != Touch::filter)) {
      uses.push_back({Use::Kind::component, term.type, term.writes(), own_row});
    } else if (term.role == Role::lookup || term.role == Role::parent) {
      uses.push_back({Use::Kind::component, term.type, false, false});
    } else if (term.role == Role::resource) {
      uses.push_back({Use::Kind::resource, term.type, term.writes(), false});
    } else if (term.role == Role::events_in) {
      uses.push_back({Use::Kind::event, term.type, false, false});
    } else if (term.role == Role::events_out) {
      emitted.push_back({Use::Kind::event, term.type, true, false});
    } else if (term.role == Role::query) {
      restructures = collect(*term.nested, false, uses, emitted) || restructures;
    }
  }
  return restructures || signature.has(Role::commands) || signature.has(Role::world);
}

Footprint footprint_of(const PlannedSystem& system) {
  Footprint footprint;
  for (const std::span<const Condition> conditions : system.alternatives) {
    for (const Condition& condition : conditions) {
      footprint.opening.push_back({Use::Kind::resource, condition.type, false, false});
    }
  }
  for (std::size_t index = 0; index < member_count; ++index) {
    const MemberInfo& member = system.info->members[index];
    if (member.signature == nullptr) continue;
    const bool opens = index < member_each;
    Uses& uses = opens                  ? footprint.opening
                 : index == member_each ? footprint.pass
                                        : footprint.closing;
    uses.push_back({Use::Kind::resource, system.info->type, member.writes_state, false});
    // A function given to a member's query may take more than the query names, even Commands&.
    const bool open_ended = !member.signature->per_row && member.signature->has(Role::query);
    if (collect(*member.signature, index == member_each, uses, opens ? uses : footprint.closing) ||
        open_ended) {
      (opens ? footprint.restructures_first : footprint.restructures_later) = true;
    }
  }
  if (system.info->reduction.fold != nullptr) {
    footprint.closing.push_back({Use::Kind::resource, system.info->type, false, false});
  }
  return footprint;
}

template <class Test>
const Use* find_pair(const Uses& a, const Uses& b, Test&& test) {
  for (const Use& first : a) {
    for (const Use& second : b) {
      if (same_data(first, second) && test(first, second)) return &first;
    }
  }
  return nullptr;
}

const Use* find_conflict(const Uses& a, const Uses& b) {
  return find_pair(a, b, [](const Use& x, const Use& y) { return x.writes || y.writes; });
}

/// What lets one of these members change the world's structure.
const char* wide_access(const PlannedSystem& system, Member first, Member last) noexcept {
  const char* parameter = "a Query";
  for_each_term(*system.info, [&](Member member, const Term& term) {
    if (member < first || member > last) return;
    if (term.role == Role::commands) parameter = "Commands&";
    if (term.role == Role::world) parameter = "World&";
  });
  return parameter;
}

bool has_opening(const PlannedSystem& system) noexcept {
  return system.signature(member_enabled) != nullptr || system.signature(member_init) != nullptr ||
         system.signature(member_start) != nullptr;
}

bool runs_alone(const PlannedSystem& system) noexcept {
  return system.signature(member_each) != nullptr && !system.shared();
}

bool fusable(const PlannedSystem& system) noexcept {
  return system.shared() && !system.signature(member_each)->gathered &&
         !system.signature(member_each)->descends() && system.info->budget == 0;
}

bool is_light(const PlannedSystem& system) noexcept {
  return system.info->kernels.listed != nullptr;
}

class StageBuilder {
 public:
  explicit StageBuilder(const Plan& plan) : systems_(plan.systems) {
    for (const PlannedSystem& system : systems_) footprints_.push_back(footprint_of(system));
  }

  std::vector<Stage> build() {
    std::vector<Stage> stages;
    for (std::uint32_t system = 0; system < systems_.size(); ++system) {
      std::string why = stages.empty() ? "" : obstacle(stages.back(), system);
      if (stages.empty() || !why.empty()) stages.push_back({system, system, {}, std::move(why)});
      join(stages.back(), system);
    }
    return stages;
  }

 private:
  [[nodiscard]] std::string name(std::uint32_t system) const {
    return std::string(systems_[system].name());
  }

  /// Why `later` cannot share a stage with `earlier`; empty if it can.
  [[nodiscard]] std::string obstacle(std::uint32_t earlier, std::uint32_t later) const {
    const Footprint& a = footprints_[earlier];
    const Footprint& b = footprints_[later];
    const auto over = [&](const Use* use, const char* how) {
      return name(earlier) + " and " + name(later) + " both use " +
             std::string(use->type->name->text) + ", one writes it, and " + how;
    };
    // Either may run hooks, whose access no signature here shows.
    if (!systems_[earlier].applies.empty()) return "effects apply after " + name(earlier);
    if (systems_[later].info->install_hooks != nullptr) return name(later) + " has hooks";
    if (a.restructures_later)
      return name(earlier) + " takes " + wide_access(systems_[earlier], member_each, member_finish);
    if (b.restructures_first)
      return name(later) + " takes " + wide_access(systems_[later], member_enabled, member_start) +
             " before its pass";
    for (const std::uint32_t system : {earlier, later}) {
      if (runs_alone(systems_[system]))
        return "the each of " + name(system) + " runs on the calling thread";
    }
    if (systems_[earlier].signature(member_finish) != nullptr && has_opening(systems_[later])) {
      return name(earlier) + " must finish before " + name(later) + " starts";
    }
    for (const Use* use : {find_conflict(a.pass, b.opening), find_conflict(a.closing, b.opening),
                           find_conflict(a.closing, b.pass)}) {
      if (use != nullptr) return over(use, "one uses it outside its pass");
    }
    if (const Use *use = find_pair(a.pass, b.pass, [](const Use& x, const Use& y) {
          return (x.writes || y.writes) && !(x.own_row && y.own_row);
        })) {
      return over(use, "one reads it from other entities through Lookup, Query or Parent");
    }
    const Use* use = find_conflict(a.pass, b.pass);
    if (use != nullptr && !(fusable(systems_[earlier]) && fusable(systems_[later]))) {
      return over(use,
                  "one picks its rows (a sparse term, Added, Changed, Mut, Parent or a budget)");
    }
    return {};
  }

  [[nodiscard]] bool conflicts(const std::vector<std::uint32_t>& sweep,
                               std::uint32_t system) const {
    return std::ranges::any_of(sweep, [&](std::uint32_t other) {
      return find_conflict(footprints_[other].pass, footprints_[system].pass) != nullptr;
    });
  }

  [[nodiscard]] std::string obstacle(const Stage& stage, std::uint32_t system) const {
    for (std::uint32_t earlier = stage.end; earlier-- > stage.first;) {
      if (std::string why = obstacle(earlier, system); !why.empty()) return why;
    }
    std::size_t steps = 1;
    for (const auto& sweep : stage.sweeps) steps += conflicts(sweep, system) ? sweep.size() : 0;
    return steps > Sweep::max_steps ? "a sweep has at most 64 systems" : "";
  }

  /// Independent passes need not be fused, but it pays if they read the same column, or if both are
  /// mere arithmetic: one's work then hides the other's wait for memory.
  [[nodiscard]] bool gains(const std::vector<std::uint32_t>& sweep, std::uint32_t system) const {
    return sweep.size() < Sweep::max_steps && fusable(systems_[system]) &&
           std::ranges::any_of(
               sweep,
               [&](std::uint32_t other) {
                 const bool light = is_light(systems_[other]) && is_light(systems_[system]);
                 return fusable(systems_[other]) &&
                        (light || find_pair(footprints_[other].pass, footprints_[system].pass,
                                            [](const Use& x, const Use& y) {
                                              return x.own_row && y.own_row;
                                            }) != nullptr);
               });
  }

  void join(Stage& stage, std::uint32_t system) const {
    stage.end = system + 1;
    if (!systems_[system].has_pass()) return;
    std::vector<std::uint32_t> merged;
    const auto absorb = [&](auto&& wanted) {
      for (std::vector<std::uint32_t>& sweep : stage.sweeps) {
        if (!wanted(sweep)) continue;
        merged.insert(merged.end(), sweep.begin(), sweep.end());
        sweep.clear();
      }
    };
    absorb([&](const auto& sweep) { return conflicts(sweep, system); });
    absorb([&](const auto& sweep) { return merged.empty() && gains(sweep, system); });
    merged.push_back(system);
    std::ranges::sort(merged);
    std::erase(stage.sweeps, std::vector<std::uint32_t>{});
    stage.sweeps.push_back(std::move(merged));
    std::ranges::sort(stage.sweeps);
  }

  const std::vector<PlannedSystem>& systems_;
  std::vector<Footprint> footprints_;
};

}  // namespace

void form_stages(Plan& plan) {
  plan.fused = StageBuilder(plan).build();
  for (std::uint32_t system = 0; system < plan.systems.size(); ++system) {
    Stage& stage = plan.unfused.emplace_back(
        Stage{system, system + 1, {}, system == 0 ? "" : "fusion is off"});
    if (plan.systems[system].has_pass()) stage.sweeps.push_back({system});
  }
}

}  // namespace weft::detail
