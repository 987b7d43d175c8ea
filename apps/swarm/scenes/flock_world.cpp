#include "scenes/flock_world.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <tuple>

#include "scenes/flock_systems.hpp"

namespace swarm::flock {
namespace {

constexpr float aspect = 16.0F / 9;

Habitat habitat_for(float height, Census census) {
  return {height * aspect, height, census.birds, census.hawks + census.hawks / 4 + 1};
}

void check_within(const weft::World& world, weft::Entity entity, Vector vector, int bound,
                  const std::string& what) {
  const auto most = static_cast<float>(bound);
  if (!(std::abs(vector.x) <= most && std::abs(vector.y) <= most)) {
    std::string culprit = world.describe(entity);
    culprit.pop_back();
    throw std::runtime_error(what + " must be within " + std::to_string(bound) + " of 0 in " +
                             culprit);
  }
}

}  // namespace

void populate(weft::World& world, std::size_t entities, std::uint64_t seed) {
  constexpr std::size_t entities_for_a_hawk = 800;
  const auto hawks = static_cast<std::uint32_t>(entities / entities_for_a_hawk);
  const auto birds = static_cast<std::uint32_t>(entities - hawks);
  const float height = std::sqrt(static_cast<float>(entities) / aspect);
  const Habitat habitat = habitat_for(height, {birds, hawks});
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

void add_systems(weft::DynamicSchedule& schedule) { schedule.add<Rules>(); }

weft::Axis axis() {
  return {[](const Position& p) { return p.x; },
          std::max({bird_sight, alarm_distance, hawk_sight})};
}

void adopt(weft::World& world) {
  float height = 30;
  world.each([&](weft::Entity entity, const Position& p) {
    check_within(world, entity, p, 100'000, "Position");
    constexpr float margin = 10;
    height = std::max({height, p.y + margin, (p.x + margin) / aspect});
  });
  world.each([&](weft::Entity entity, const Velocity& v) {
    check_within(world, entity, v, 100, "Velocity");
  });
  world.each([](weft::Entity entity, weft::AnyOf<Bird, Hawk> /*creatures*/, const Position* p,
                const Velocity* v, weft::Commands& commands) {
    if (p == nullptr) commands.add(entity, Position{});
    if (v == nullptr) commands.add(entity, Velocity{});
  });
  const Census census{static_cast<std::uint32_t>(world.count<Bird>()),
                      static_cast<std::uint32_t>(world.count<Hawk>())};
  if (world.find_resource<const Census>() == nullptr) world.set_resource(census);
  if (world.find_resource<const Habitat>() == nullptr) {
    Habitat habitat = habitat_for(height, census);
    // A few birds breed until they are a flock.
    habitat.birds = std::max(habitat.birds, 1000U);
    world.set_resource(habitat);
  }
  const Habitat& habitat = world.resource<const Habitat>();
  if (!(std::min(habitat.width, habitat.height) >= 0.5F && habitat.width + habitat.height < 1e6F)) {
    throw std::runtime_error("the Habitat's width and height must be from 0.5 to 500000");
  }
}

}  // namespace swarm::flock
