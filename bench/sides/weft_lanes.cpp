// The frame, with the same systems over components in lanes.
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

class LanesTrial final : public Trial {
 public:
  explicit LanesTrial(std::size_t count) { spawn_frame_world<Laned>(world_, count); }

  void step() override { schedule_.run(world_); }
  std::uint64_t checksum() override {
    return checksum_as<Laned, Acceleration, Health, Damage, Age>(world_);
  }

 private:
  weft::World world_;
  FrameOver<Laned> schedule_;
};

}  // namespace

TrialPointer frame_in_lanes(std::size_t count) { return std::make_unique<LanesTrial>(count); }

}  // namespace bench::weft_side
