#include "scenes/flock.hpp"

#include "scenes/flock_painter.hpp"
#include "scenes/flock_world.hpp"

namespace swarm::flock {
namespace {

class Flock final : public Scene {
 public:
  Flock() { add_systems(schedule); }

  void populate(weft::World& world, std::size_t entities, std::uint64_t seed) override {
    flock::populate(world, entities, seed);
  }

  void draw(const weft::SharedWorld& world, Canvas& canvas) const override {
    paint(world.begin<Visible>(), canvas);
  }

  void declare(weft::World& world) const override {
    world.declare<Position, Velocity, Bird, Hawk, Habitat, Census>();
  }

  void adopt(weft::World& world) const override { flock::adopt(world); }

  [[nodiscard]] weft::Axis axis() const override { return flock::axis(); }

  [[nodiscard]] weft::ModGrants grants() const override {
    return weft::ModGrants()
        .read<Position, Bird, Hawk, Habitat, Census>()
        .write<Velocity>()
        .require<Velocity>([](const Velocity& v) { return v.squared() < 100; });
  }
};

}  // namespace
}  // namespace swarm::flock

std::unique_ptr<swarm::Scene> swarm::make_flock() { return std::make_unique<flock::Flock>(); }
