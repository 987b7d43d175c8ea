#include "scenes/flock_world.hpp"

#include <cmath>
#include <tuple>

#include "digest.hpp"
#include "scenes/flock_systems.hpp"

namespace swarm::flock {

void populate(weft::World& world, std::size_t entities, std::uint64_t seed) {
  constexpr std::size_t entities_for_a_hawk = 800;
  constexpr float aspect = 16.0F / 9;
  const auto hawks = static_cast<std::uint32_t>(entities / entities_for_a_hawk);
  const auto birds = static_cast<std::uint32_t>(entities - hawks);
  const float height = std::sqrt(static_cast<float>(entities) / aspect);
  const Habitat habitat{height * aspect, height, birds, hawks + hawks / 4 + 1};
  world.set_resource(habitat);
  world.set_resource(Census{birds, hawks});

  weft::Random random(seed);
  const auto place = [&](auto creature, float speed) {
    const Vector p{random.uniform(0.0F, habitat.width), random.uniform(0.0F, habitat.height)};
    const Vector heading = wind_at(p, {}) + random_vector(random, 1);
    return std::tuple(Position{p}, Velocity{heading.with_length(speed)}, creature);
  };
  world.spawn_many(birds, [&](std::size_t /*index*/) { return place(Bird{}, bird_speed); });
  world.spawn_many(hawks, [&](std::size_t /*index*/) { return place(Hawk{}, hawk_speed); });
}

void tick(weft::World& world, weft::Executor& executor) {
  static const Schedule schedule;
  schedule.run(world, executor);
}

std::uint64_t digest(const weft::World& world) {
  Digest sum;
  sum.add(world.resource<Habitat>(), world.resource<Census>());
  world.each([&](weft::Entity entity, const Position& p, const Velocity& v, const Bird* bird,
                 const Hawk* hawk) {
    sum.add(entity.bits(), p, v, bird != nullptr ? *bird : Bird{},
            hawk != nullptr ? *hawk : Hawk{});
  });
  return sum.value();
}

}  // namespace swarm::flock
