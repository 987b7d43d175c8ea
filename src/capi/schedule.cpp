// Schedules, and systems that are C callbacks.
#include <atomic>

#include "capi/library_pin.hpp"
#include "capi/pages.hpp"
#include "runtime/system.hpp"
#include "weft/schedule/thread_pool.hpp"

struct weft_schedule {
  weft::DynamicSchedule* schedule = nullptr;
  weft::DynamicSchedule owned;
  std::optional<weft::ThreadPool> pool;
};

namespace weft::detail::capi {
namespace {

constexpr std::size_t max_threads = 1024;

std::vector<std::string> names_in(const char* const* names) {
  std::vector<std::string> all;
  for (; names != nullptr && *names != nullptr; ++names) all.emplace_back(*names);
  return all;
}

class CallbackSystem final : public runtime::System {
 public:
  explicit CallbackSystem(const weft_system& system)
      : System({std::string(given_text(system.name, "the system's name")), names_in(system.after),
                names_in(system.before), names_in(system.needs),
                std::max<std::uint64_t>(system.every, 1), system.any_thread},
               needs_of(system.terms, system.term_count)),
        callback_{&given(system.callback, "the system's callback"), system.user, name(),
                  std::make_shared<TypeHandles>()},
        library_(pin_library(system.callback)) {}

  bool take(const runtime::Page& page) override { return removed_ || show_page(page, callback_); }

  void on_removed() noexcept override {
    removed_ = true;
    library_.reset();
  }

 private:
  Callback callback_;
  std::shared_ptr<void> library_;
  std::atomic<bool> removed_{false};
};

DynamicSchedule& schedule_of(const weft_schedule* schedule) {
  return *given(schedule, "the schedule").schedule;
}

}  // namespace
}  // namespace weft::detail::capi

using namespace weft::detail::capi;  // NOLINT(google-build-using-namespace)
using weft::detail::ScheduleEditor;

weft_status weft_schedule_new(size_t threads, weft_schedule** schedule) {
  return attempt([&] {
    weft_schedule*& result = given(schedule, "the place for the schedule");
    if (threads > max_threads) {
      weft::detail::refuse(weft::ErrorKind::limit, "a schedule has at most ", max_threads,
                           " threads");
    }
    auto made = std::make_unique<weft_schedule>();
    made->schedule = &made->owned;
    if (threads > 1) made->pool.emplace(threads);
    result = made.release();
  });
}

weft_status weft_detail_borrow_schedule(void* borrowed, uint64_t build, weft_schedule** schedule) {
  return attempt([&] {
    check_build(build);
    *schedule = new weft_schedule();
    (*schedule)->schedule = static_cast<weft::DynamicSchedule*>(borrowed);
  });
}

weft_status weft_schedule_free(weft_schedule* schedule) {
  return attempt([&] {
    if (schedule == nullptr) return;
    require_no_system("weft_schedule_free");
    // A world may keep the plan for a while, and must not keep a plugin with it.
    for (const weft::detail::Entry& entry : ScheduleEditor::entries(schedule->owned)) {
      static_cast<weft::detail::runtime::System*>(entry.system->context)->on_removed();
    }
    delete schedule;
  });
}

weft_status weft_schedule_add(weft_schedule* schedule, const weft_system* system) {
  return attempt([&] {
    require_no_system("weft_schedule_add");
    add_system(schedule_of(schedule),
               *weft::detail::runtime::make_counted<CallbackSystem>(given(system, "the system")));
  });
}

weft_status weft_schedule_remove(weft_schedule* schedule, const char* name) {
  return attempt([&] {
    require_no_system("weft_schedule_remove");
    weft::DynamicSchedule& held = schedule_of(schedule);
    for (const weft::detail::Entry& entry :
         weft::detail::runtime::find_systems(held, given_text(name, "the name"))) {
      weft::detail::runtime::remove_system(held, entry);
    }
  });
}

weft_status weft_schedule_enable(const weft_schedule* schedule, weft_world* world, const char* name,
                                 bool enabled) {
  return attempt([&] {
    const weft::DynamicSchedule& held = schedule_of(schedule);
    ScheduleEditor::apply(held, world_of(world),
                          weft::detail::runtime::find_systems(held, given_text(name, "the name")),
                          enabled ? weft::detail::Switch::enable : weft::detail::Switch::disable);
  });
}

weft_status weft_schedule_run(weft_schedule* schedule, weft_world* world) {
  return attempt([&] {
    const weft::DynamicSchedule& held = schedule_of(schedule);
    if (schedule->pool) return held.run(world_of(world), *schedule->pool);
    held.run(world_of(world));
  });
}

weft_status weft_schedule_explain(const weft_schedule* schedule, weft_bytes* text) {
  return attempt([&] {
    weft_bytes& result = given(text, "the place for the text");
    const std::string explained = schedule_of(schedule).explain();
    result = copy_bytes(explained.data(), explained.size());
  });
}
