// A plan as text and as a graph.
#include <algorithm>

#include "schedule/plan.hpp"
#include "weft/schedule/supervisor.hpp"

namespace weft::detail {
namespace {

void append_item(std::string& list, std::string_view item, std::string_view separator = ", ") {
  list.append(list.empty() ? "" : separator).append(item);
}

std::string access_of(const PlannedSystem& system) {
  std::vector<std::string> reads;
  std::vector<std::string> writes;
  const auto note = [&](const Term& term, const auto& again) -> void {
    for (const Term& inner :
         term.role == Role::query ? term.nested->terms() : std::span<const Term>()) {
      again(inner, again);
    }
    const bool output = term.role == Role::events_out || term.role == Role::effects;
    if (term.type == nullptr || (term.access == Touch::filter && !output)) return;
    std::vector<std::string>& list = term.writes() || output ? writes : reads;
    const bool event = term.role == Role::events_in || term.role == Role::events_delayed ||
                       term.role == Role::events_out;
    const char* kind = event                         ? "event "
                       : term.role == Role::effects  ? "effects on "
                       : term.role == Role::resource ? "resource "
                                                     : "";
    const std::string name = std::string(kind).append(term.type->name->text);
    if (std::ranges::find(list, name) == list.end()) list.push_back(name);
  };
  for_each_term(*system.info, [&](Member /*member*/, const Term& term) { note(term, note); });
  std::string text;
  for (const auto* list : {&writes, &reads}) {
    std::string names;
    for (const std::string& name : *list) append_item(names, name);
    if (!names.empty()) append_item(text, (list == &writes ? "writes " : "reads ") + names, "; ");
  }
  return text;
}

std::string notes_on(const Plan& plan, const PlannedSystem& system) {
  std::string notes = access_of(system);
  for (const Predecessor& other : system.predecessors) {
    append_item(notes,
                "after " + std::string(plan.systems[other.system].name()) + " (" + other.why + ")",
                "; ");
  }
  if (system.info->every != 1)
    append_item(notes, "every " + std::to_string(system.info->every) + " ticks", "; ");
  if (system.info->budget != 0)
    append_item(notes, "budget " + std::to_string(system.info->budget), "; ");
  if (system.needs_absent) append_item(notes, "never runs: it needs an absent system", "; ");
  for (const Term* effect : system.applies) {
    append_item(notes, "then effects on " + std::string(effect->type->name->text) + " apply", "; ");
  }
  return notes;
}

std::string quoted(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    result += letter;
  }
  return result + '"';
}

}  // namespace

PlanOutline outline_plan(const Plan& plan, bool fused) {
  PlanOutline outline;
  for (const PlannedSystem& system : plan.systems) {
    outline.systems.push_back({system.info->type, notes_on(plan, system), {}});
    for (const Predecessor& other : system.predecessors) {
      outline.systems.back().after.emplace_back(other.system, other.why);
    }
  }
  for (const Stage& stage : fused ? plan.fused : plan.unfused) {
    outline.stages.push_back({stage.first, stage.end, stage.sweeps, stage.why});
  }
  return outline;
}

std::string ScheduleBase::explain() const {
  const Plan& plan = *plan_;
  std::string text = "order\n";
  for (std::size_t i = 0; i < plan.systems.size(); ++i) {
    const PlannedSystem& system = plan.systems[i];
    text.append("  ").append(std::to_string(i + 1)).append(". ").append(system.name());
    const std::string notes = notes_on(plan, system);
    text.append(notes.empty() ? "" : ": ").append(notes).append("\n");
  }
  std::size_t number = 0;
  for (const Stage& stage : fuses() ? plan.fused : plan.unfused) {
    text.append("stage ").append(std::to_string(++number));
    if (!stage.why.empty()) text.append(", because ").append(stage.why);
    text.append("\n");
    for (const std::vector<std::uint32_t>& sweep : stage.sweeps) {
      std::string names;
      for (const std::uint32_t system : sweep)
        append_item(names, plan.systems[system].name(), " + ");
      const bool shared = plan.systems[sweep[0]].shared();
      text.append(!shared            ? "  sweep on the calling thread: "
                  : sweep.size() > 1 ? "  fused sweep: "
                                     : "  sweep: ");
      text.append(names).append("\n");
    }
    for (std::uint32_t system = stage.first; system < stage.end; ++system) {
      if (plan.systems[system].has_pass()) continue;
      text.append("  no sweep, on the calling thread: ")
          .append(plan.systems[system].name())
          .append("\n");
    }
    if (stage.sweeps.size() > 1)
      text.append("  (these sweeps share no written data, and run side by side)\n");
  }
  return text;
}

std::string ScheduleBase::dot() const {
  const Plan& plan = *plan_;
  const auto node = [](std::uint32_t system) {
    return std::string("s").append(std::to_string(system));
  };
  std::string text = "digraph schedule {\n  node [shape=box];\n";
  std::size_t number = 0;
  for (const Stage& stage : fuses() ? plan.fused : plan.unfused) {
    const std::string id = std::to_string(++number);
    text.append("  subgraph cluster_").append(id).append(" {\n");
    text.append("    label=\"stage ").append(id).append("\";\n");
    for (std::uint32_t system = stage.first; system < stage.end; ++system) {
      text += "    " + node(system) + " [label=" + quoted(plan.systems[system].name()) + "];\n";
    }
    for (const std::vector<std::uint32_t>& sweep : stage.sweeps) {
      if (sweep.size() == 1) continue;
      std::string chain;
      for (const std::uint32_t system : sweep) append_item(chain, node(system), " -> ");
      text += "    subgraph cluster_" + node(sweep[0]) + " { label=\"fused\"; style=rounded; " +
              chain + " [style=dotted]; }\n";
    }
    text += "  }\n";
    if (stage.first == 0) continue;
    text += "  " + node(stage.first - 1) + " -> " + node(stage.first) +
            " [style=dashed, color=gray, tooltip=" + quoted(stage.why) + "];\n";
  }
  for (std::uint32_t system = 0; system < plan.systems.size(); ++system) {
    for (const Predecessor& other : plan.systems[system].predecessors) {
      text += "  " + node(other.system) + " -> " + node(system) + " [label=" + quoted(other.why) +
              "];\n";
    }
  }
  return text + "}\n";
}

}  // namespace weft::detail
