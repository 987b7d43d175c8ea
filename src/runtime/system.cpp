#include "runtime/system.hpp"

#include <algorithm>

#include "persist/refuse.hpp"
#include "weft/world/known_types.hpp"

namespace weft::detail::runtime {

System::System(Placement placement, std::vector<Need> needs)
    : placement_(std::move(placement)),
      type_(make_counted<Definition>(Schema{placement_.name})),
      terms_(std::move(needs),
             placement_.any_thread ? Runs::as_system_on_any_thread : Runs::as_system) {
  std::vector<const TypeName*>* order = orders_;
  for (const auto* names : {&placement_.after, &placement_.before, &placement_.needs}) {
    for (const std::string& name : *names) {
      order->push_back(&names_.emplace_back(TypeName{name, nullptr}));
    }
    ++order;
  }
  info_.type = &type_->info();
  info_.members[member_each].signature = &terms_.signature();
  info_.kernels = {&kernel, &kernel};
  info_.after = orders_[0];
  info_.before = orders_[1];
  info_.needs = orders_[2];
  info_.every = placement_.every;
  info_.any_thread = placement_.any_thread;
  info_.context = this;
  info_.keeper = this;
}

void System::kernel(const Scope& scope, const Word* segments, std::size_t count, std::size_t begin,
                    std::size_t end) {
  System& system = *static_cast<System*>(scope.function);
  const Terms& terms = system.terms_;
  Pager pager(terms, scope, std::min(rows_for(terms, usual_page_bytes), end - begin), system);
  for (; count != 0; --count, segments += segment_head + terms.signature().columns) {
    pager.feed(segments, begin, end);
  }
  pager.flush();
}

void add_system(DynamicSchedule& schedule, const System& system, const System* old) {
  const std::span<const Entry> listed = ScheduleEditor::entries(schedule);
  std::vector<Entry> entries(listed.begin(), listed.end());
  bool replaced = false;
  for (Entry& entry : entries) {
    if (old != nullptr && entry.system == old->entry().system) {
      entry = system.entry();
      replaced = true;
    } else if (saved_name(*entry.system->type) == system.name()) {
      refuse(ErrorKind::misuse, "the schedule has a system named ", system.name(), " already");
    }
  }
  if (!replaced) entries.push_back(system.entry());
  ScheduleEditor::replace(schedule, entries, "adding a system");
}

const System* find_version(const DynamicSchedule& schedule, const System& system) noexcept {
  for (const Entry& entry : ScheduleEditor::entries(schedule)) {
    const auto* listed = static_cast<const System*>(entry.system->context);
    if (entry.system->keeper != nullptr && listed->lineage() == system.lineage()) return listed;
  }
  return nullptr;
}

std::vector<Entry> find_systems(const DynamicSchedule& schedule, std::string_view name) {
  std::vector<Entry> found;
  for (const Entry& entry : ScheduleEditor::entries(schedule)) {
    if (goes_by(*entry.system, name)) found.push_back(entry);
  }
  if (found.empty()) refuse(ErrorKind::absent, "the schedule has no system named ", name);
  return found;
}

bool remove_system(DynamicSchedule& schedule, const Entry& system) {
  const std::span<const Entry> listed = ScheduleEditor::entries(schedule);
  std::vector<Entry> entries(listed.begin(), listed.end());
  const auto is_it = [&](const Entry& entry) { return entry.system == system.system; };
  if (std::erase_if(entries, is_it) == 0) return false;
  const PlanHandle keep(std::span<const Entry>(&system, 1));
  ScheduleEditor::replace(schedule, entries, "removing a system");
  if (system.system->keeper != nullptr) static_cast<System*>(system.system->context)->on_removed();
  return true;
}

}  // namespace weft::detail::runtime
