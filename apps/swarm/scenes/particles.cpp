#include "scenes/particles.hpp"

#include <cmath>
#include <stdexcept>

#include "random.hpp"
#include "scenes/particle_painter.hpp"
#include "scenes/particle_systems.hpp"

namespace swarm::particles {
namespace {

class Particles final : public Scene {
 public:
  Particles() { schedule.add<Rules>(); }

  void populate(weft::World& world, std::size_t entities, std::uint64_t seed) override {
    world.set_resource(Rotation{});
    RandomStream seeds(scramble(seed));
    for (std::size_t i = 0; i < entities; ++i) {
      spawn_spark(world, spark_in_flight(seeds.bits()));
    }
  }

  void tick(weft::World& world, weft::Executor& executor) override {
    float& turns = world.resource<Rotation>().turns;
    turns += turns_a_second * time_step;
    turns -= std::floor(turns);
    schedule.run(world, executor);
  }

  void draw(const weft::SharedWorld& world, Canvas& canvas) const override {
    painter_.paint(world.begin<Visible>(), canvas);
  }

  void declare(weft::World& world) const override {
    world.declare<Position, Velocity, Acceleration, Health, Damage, Age, Origin, Rotation>();
  }

  void adopt(weft::World& world) const override {
    if (world.find_resource<const Rotation>() == nullptr) world.set_resource(Rotation{});
    world.each([&](weft::Entity entity, const Age& age, const Origin& origin) {
      const bool living = age.seconds >= 0 && age.seconds < origin.lifetime;
      if (!living || origin.fountain > plume_fountain) {
        throw std::runtime_error("the Age or Origin is impossible in " + world.describe(entity));
      }
    });
  }

  [[nodiscard]] weft::Axis axis() const override {
    return {[](const Position& p) { return p.x; }, 0};
  }

  [[nodiscard]] weft::ModGrants grants() const override {
    return weft::ModGrants().read<Position, Age, Rotation>().write<Velocity>().require<Velocity>(
        [](const Velocity& v) { return v.x * v.x + v.y * v.y + v.z * v.z < 1e6F; });
  }

 private:
  Painter painter_;
};

}  // namespace
}  // namespace swarm::particles

std::unique_ptr<swarm::Scene> swarm::make_particles() {
  return std::make_unique<particles::Particles>();
}
