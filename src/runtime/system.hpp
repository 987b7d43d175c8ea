// A system that has no C++ type, and its place in a `DynamicSchedule`.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/definition.hpp"
#include "runtime/pages.hpp"
#include "weft/schedule/schedule.hpp"

namespace weft::detail::runtime {

/// The most that a page's outer values take, unless one row does.
inline constexpr std::size_t usual_page_bytes = std::size_t{1} << 18;

struct Placement {
  std::string name;
  std::vector<std::string> after = {};
  std::vector<std::string> before = {};
  std::vector<std::string> needs = {};
  std::uint64_t every = 1;
  bool any_thread = false;
};

class System : public Counted, public PageTaker {
 public:
  System(Placement placement, std::vector<Need> needs);

  [[nodiscard]] const std::string& name() const noexcept { return placement_.name; }
  [[nodiscard]] Entry entry() const noexcept { return {&info_, {}}; }

  /// The same for all versions of one system.
  [[nodiscard]] virtual const void* lineage() const noexcept { return this; }

  /// After `remove_system`, although copies of the schedule may still run it.
  virtual void on_removed() noexcept {}

 private:
  static void kernel(const Scope& scope, const Word* segments, std::size_t count, std::size_t begin,
                     std::size_t end);

  Placement placement_;
  std::shared_ptr<Definition> type_;  ///< Apart, since worlds keep it for good.
  Terms terms_;
  std::deque<TypeName> names_;
  std::vector<const TypeName*> orders_[3];
  SystemInfo info_;
};

/// Lists it last. One of the same name is an `Error`, unless that is `old`, whose place it takes.
void add_system(DynamicSchedule& schedule, const System& system, const System* old = nullptr);

/// The version of it that the schedule has, or null.
const System* find_version(const DynamicSchedule& schedule, const System& system) noexcept;

/// Those that go by the name, which may be C++ systems too. None is an `Error`.
std::vector<Entry> find_systems(const DynamicSchedule& schedule, std::string_view name);

/// False if it is not there.
bool remove_system(DynamicSchedule& schedule, const Entry& system);

}  // namespace weft::detail::runtime
