// The order: repeatedly take the first listed system whose predecessors have all been taken.
#include <algorithm>
#include <functional>
#include <queue>
#include <unordered_map>

#include "base/fail.hpp"
#include "schedule/plan.hpp"
#include "storage/family.hpp"
#include "weft/world/known_types.hpp"

namespace weft::detail {
namespace {

/// Values by type, where one type may have a name in each library.
template <class Value>
class ByType {
 public:
  Value* find(const TypeName& name) noexcept {
    auto [entry, end] = values_.equal_range(name.text);
    for (; entry != end; ++entry) {
      if (same_type(*entry->second.first, name)) return &entry->second.second;
    }
    return nullptr;
  }

  Value& operator[](const TypeName& name) {
    Value* found = find(name);
    return found != nullptr ? *found : values_.insert({name.text, {&name, Value{}}})->second.second;
  }

 private:
  std::unordered_multimap<std::string_view, std::pair<const TypeName*, Value>> values_;
};

void add_predecessor(PlannedSystem& system, std::uint32_t predecessor, std::string why) {
  if (std::ranges::find(system.predecessors, predecessor, &Predecessor::system) ==
      system.predecessors.end()) {
    system.predecessors.push_back({predecessor, std::move(why)});
  }
}

std::vector<PlannedSystem> list_systems(std::span<const Entry> entries) {
  std::vector<PlannedSystem> systems;
  ByType<std::uint32_t> places;
  ByType<std::vector<std::uint32_t>> emitters;
  for (const Entry& entry : entries) {
    const TypeName& name = *entry.system->type->name;
    if (places.find(name) == nullptr) {
      const auto place = places[name] = static_cast<std::uint32_t>(systems.size());
      systems.emplace_back().info = entry.system;
      for_each_term(*entry.system, [&](Member /*member*/, const Term& term) {
        if (term.role == Role::events_out) emitters[*term.type->name].push_back(place);
      });
    }
    systems[places[name]].alternatives.push_back(entry.conditions);
  }
  const auto places_of = [&](const TypeName* name) {
    std::vector<std::uint32_t> found;
    if (const std::uint32_t* place = places.find(*name)) found.push_back(*place);
    for (std::uint32_t place = 0; name->module == nullptr && place < systems.size(); ++place) {
      if (goes_by(*systems[place].info, name->text)) found.push_back(place);
    }
    return found;
  };
  for (std::uint32_t place = 0; place < systems.size(); ++place) {
    PlannedSystem& system = systems[place];
    for (const TypeName* name : system.info->needs) {
      const std::vector<std::uint32_t> needed = places_of(name);
      system.needs_absent = system.needs_absent || needed.empty();
      system.needs.insert(system.needs.end(), needed.begin(), needed.end());
      for (const std::uint32_t other : needed) add_predecessor(system, other, "Needs");
    }
    for (const TypeName* name : system.info->after) {
      for (const std::uint32_t other : places_of(name)) add_predecessor(system, other, "After");
    }
    for (const TypeName* name : system.info->before) {
      for (const std::uint32_t other : places_of(name)) {
        add_predecessor(systems[other], place, "Before");
      }
    }
    for_each_term(*system.info, [&](Member /*member*/, const Term& term) {
      if (term.role != Role::events_in) return;
      for (const std::uint32_t emitter : emitters[*term.type->name]) {
        add_predecessor(system, emitter, "event " + std::string(term.type->name->text));
      }
    });
  }
  return systems;
}

/// `waiting` is above zero for each system in or behind a cycle.
[[noreturn]] void fail_cycle(const std::vector<PlannedSystem>& systems,
                             const std::vector<std::size_t>& waiting) {
  const auto blocker = [&](std::size_t system) -> const Predecessor& {
    return *std::ranges::find_if(systems[system].predecessors, [&](const Predecessor& other) {
      return waiting[other.system] != 0;
    });
  };
  std::size_t start = 0;
  while (waiting[start] == 0) ++start;
  for (std::size_t step = 0; step < systems.size(); ++step) start = blocker(start).system;
  std::string text(systems[start].name());
  std::size_t system = start;
  do {
    const Predecessor& previous = blocker(system);
    text.append(system == start ? " runs after " : ", which runs after ");
    text.append(systems[previous.system].name()).append(" (").append(previous.why).append(")");
    system = previous.system;
  } while (system != start);
  fail(ErrorKind::misuse,
       "the systems form a cycle; drop an After, Before or Needs, or read an event through "
       "Delayed: ",
       text);
}

}  // namespace

bool goes_by(const SystemInfo& system, std::string_view name) {
  if (saved_name(*system.type) == name) return true;
  if (system.type->keeper != nullptr) return false;
  return portable_name(system.type->name->text)
      .insert(0, "::")
      .ends_with(std::string("::") += name);
}

void order_systems(Plan& plan) {
  std::vector<PlannedSystem> listed = list_systems(plan.entries);
  std::vector<std::vector<std::uint32_t>> successors(listed.size());
  std::vector<std::size_t> waiting(listed.size());
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> ready;
  for (std::uint32_t system = 0; system < listed.size(); ++system) {
    waiting[system] = listed[system].predecessors.size();
    for (const Predecessor& other : listed[system].predecessors)
      successors[other.system].push_back(system);
    if (waiting[system] == 0) ready.push(system);
  }
  std::vector<std::uint32_t> places(listed.size());
  std::uint32_t taken = 0;
  while (!ready.empty()) {
    const std::uint32_t system = ready.top();
    ready.pop();
    places[system] = taken++;
    for (const std::uint32_t next : successors[system]) {
      if (--waiting[next] == 0) ready.push(next);
    }
  }
  if (taken != listed.size()) fail_cycle(listed, waiting);

  plan.systems.resize(listed.size());
  for (std::size_t i = 0; i < listed.size(); ++i) {
    for (Predecessor& other : listed[i].predecessors) other.system = places[other.system];
    for (std::uint32_t& needed : listed[i].needs) needed = places[needed];
    plan.systems[places[i]] = std::move(listed[i]);
  }
  ByType<bool> applied;
  for (std::size_t place = plan.systems.size(); place-- > 0;) {
    PlannedSystem& system = plan.systems[place];
    for_each_term(*system.info, [&](Member /*member*/, const Term& term) {
      if (term.role == Role::effects && !std::exchange(applied[*term.type->name], true)) {
        system.applies.push_back(&term);
      }
    });
  }
}

}  // namespace weft::detail
