// The frame, with the same systems over components in lanes.
#include <type_traits>

#include "sides/weft_side.hpp"
#include "sides/weft_world.hpp"

namespace bench {

/// A type has one storage in a program, so lanes need types of their own.
template <class T>
struct Laned : T {};

WEFT_REFLECT(Laned<Position>, x, y, z);
WEFT_REFLECT(Laned<Velocity>, x, y, z);
WEFT_REFLECT(Laned<Acceleration>, x, y, z);
WEFT_REFLECT(Laned<Health>, hp, max);
WEFT_REFLECT(Laned<Damage>, attack, defence);
WEFT_REFLECT(Laned<Age>, seconds);

}  // namespace bench

template <class T>
struct weft::Traits<bench::Laned<T>> {
  static constexpr auto storage = weft::Storage::lanes;
};

namespace bench::weft_side {
namespace {

template <class System, class Each = decltype(&System::each)>
struct OverLanes;
template <class System, class... Ts>
struct OverLanes<System, void (System::*)(Ts&...) const> {
  void each(std::conditional_t<std::is_const_v<Ts>, const Laned<std::remove_const_t<Ts>>,
                               Laned<Ts>>&... components) const {
    System{}.each(components...);
  }
};

template <class... Systems>
using ScheduleOverLanes = weft::Schedule<OverLanes<Systems>...>;

class LanesTrial final : public Trial {
 public:
  explicit LanesTrial(std::size_t count) { spawn_frame_world<Laned>(world_, count); }

  void step() override { schedule_.run(world_); }
  std::uint64_t checksum() override {
    return checksum_as<Laned, Acceleration, Health, Damage, Age>(world_);
  }

 private:
  weft::World world_;
  ScheduleOverLanes<ApplyForces, Accelerate, Move, Bounce, TakeDamage, Revive, GrowOlder> schedule_;
};

}  // namespace

TrialPointer frame_in_lanes(std::size_t count) { return std::make_unique<LanesTrial>(count); }

}  // namespace bench::weft_side
