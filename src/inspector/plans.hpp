// The schedules that tick a world, as one list of systems.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "weft/schedule/supervisor.hpp"

namespace weft::detail::inspector {

struct KnownPlan {
  struct Part {
    const void* schedule;
    PlanHandle handle;
    bool fused;
    std::uint32_t first = 0;  ///< Its systems' places in the outline.
    std::uint32_t end = 0;
  };

  std::vector<Part> parts;
  PlanOutline outline;
};

class PlanTracker {
 public:
  /// Gives the part that is about to run.
  const KnownPlan::Part& note(const Supervisor::Run& run);
  /// Null before the first tick. It is replaced only when the schedules change.
  [[nodiscard]] const std::shared_ptr<const KnownPlan>& plan() const noexcept { return plan_; }

 private:
  std::shared_ptr<const KnownPlan> plan_;
  std::vector<std::uint64_t> last_runs_;  ///< By part.
  std::uint64_t runs_ = 0;
};

}  // namespace weft::detail::inspector
