#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>
#include <weft/weft.hpp>

#include "harness/checksum.hpp"
#include "workload.hpp"

namespace bench::weft_side {

inline void spawn_movers(weft::World& world, std::size_t count) {
  world.spawn_many(count, [](std::size_t i) { return std::tuple(position_of(i), velocity_of(i)); });
}

inline std::vector<weft::Entity> spawn_listed_movers(weft::World& world, std::size_t count) {
  std::vector<weft::Entity> entities;
  entities.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    entities.push_back(world.spawn(position_of(i), velocity_of(i)));
  }
  return entities;
}

template <std::size_t Count>
void add_tags(weft::World& world, weft::Entity entity, std::size_t bits) {
  [&]<std::size_t... Bits>(std::index_sequence<Bits...>) {
    ((has_tag(bits, Bits) && world.add<Tag<Bits>>(entity)), ...);
  }(std::make_index_sequence<Count>());
}

/// Each component `T` is stored as an `As<T>`.
template <template <class> class As>
void spawn_frame_world(weft::World& world, std::size_t count) {
  const auto as = []<class T>(const T& value) { return As<T>{value}; };
  for (std::size_t i = 0; i < count; ++i) {
    const weft::Entity entity = world.spawn(as(position_of(i)), as(velocity_of(i)));
    if (has_acceleration(i)) world.add(entity, as(Acceleration{}));
    if (has_health(i)) world.add(entity, as(health_of(i)));
    if (has_damage(i)) world.add(entity, as(damage_of(i)));
    if (has_age(i)) world.add(entity, as(Age{}));
  }
}

/// A system, over components that are stored so.
template <template <class> class As, class System, class Each = decltype(&System::each)>
struct Over;
template <template <class> class As, class System, class... Ts>
struct Over<As, System, void (System::*)(Ts&...) const> {
  void each(std::conditional_t<std::is_const_v<Ts>, const As<std::remove_const_t<Ts>>,
                               As<Ts>>&... components) const {
    System{}.each(components...);
  }
};

template <template <class> class As>
using FrameOver =
    weft::Schedule<Over<As, ApplyForces>, Over<As, Accelerate>, Over<As, Move>, Over<As, Bounce>,
                   Over<As, TakeDamage>, Over<As, Revive>, Over<As, GrowOlder>>;

/// Covers each entity's position and velocity, and the `Others` of those that have them.
template <template <class> class As, class... Others>
std::uint64_t checksum_as(const weft::World& world) {
  Checksum sum;
  world.each([&](const As<Position>& p, const As<Velocity>& v) { sum.add(p, v); });
  (world.each([&](const As<Position>& p, const As<Others>& other) { sum.add(other, p); }), ...);
  return sum.value();
}

template <class... Others>
std::uint64_t checksum_of(const weft::World& world) {
  return checksum_as<std::type_identity_t, Others...>(world);
}

}  // namespace bench::weft_side
