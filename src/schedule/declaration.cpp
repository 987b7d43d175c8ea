#include "weft/schedule/declaration.hpp"

#include "schedule/plan.hpp"

namespace weft::detail {
namespace {

void declare_term(WorldHead& world, const Term& term) {
  if (term.type != nullptr) declare(world, *term.type, nullptr, nullptr);
  if (term.role != Role::query) return;
  for (const Term& nested : term.nested->terms()) declare_term(world, nested);
}

}  // namespace

void declare_entries(WorldHead& world, std::span<const Entry> entries) {
  for (const Entry& entry : entries) {
    const SystemInfo& system = *entry.system;
    // One with neither is found by its name when it first runs.
    if (!system.type->tag || system.install_hooks != nullptr) {
      declare(world, *system.type, nullptr, system.install_hooks);
    }
    for (const Condition& condition : entry.conditions) {
      declare(world, *condition.type, nullptr, nullptr);
    }
    for_each_term(system, [&](Member /*member*/, const Term& term) { declare_term(world, term); });
  }
}

}  // namespace weft::detail
