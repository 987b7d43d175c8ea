// For a tool that looks on as a world ticks, and may hold it up.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "weft/schedule/schedule.hpp"

namespace weft::detail {

/// What `explain` says, as data.
struct PlanOutline {
  struct System {
    const TypeInfo* type;
    std::string notes;
    std::vector<std::pair<std::uint32_t, std::string>> after;  ///< Each predecessor, and why.
  };
  struct Stage {
    std::uint32_t first;
    std::uint32_t end;
    std::vector<std::vector<std::uint32_t>> sweeps;
    std::string why;
  };

  std::vector<System> systems;
  std::vector<Stage> stages;
};

PlanOutline outline_plan(const Plan& plan, bool fused);

/// As `Schedule::disable` and `enable`.
void switch_system(World& world, const Plan& plan, std::uint32_t system, bool disabled);

/// Called around each `Schedule::run`, on its thread.
class Supervisor {
 public:
  struct Run {
    World& world;
    const void* schedule;  ///< Only to be compared.
    const PlanHandle& plan;
    bool fused;
    Profiler* profiler;  ///< The schedule's own. `before_tick` may set one for this tick.
  };

  Supervisor() = default;
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  virtual ~Supervisor() = default;

  /// Once it is, the world lets it go.
  [[nodiscard]] virtual bool has_retired() const noexcept = 0;
  virtual void before_tick(Run& run) = 0;
  /// Not if the tick throws.
  virtual void after_tick(const Run& run) = 0;
};

/// A world has at most one, and its forks have none.
void supervise(World& world, std::shared_ptr<Supervisor> supervisor);

}  // namespace weft::detail
