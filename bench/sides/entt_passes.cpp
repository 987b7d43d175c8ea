#include <functional>
#include <utility>

#include "sides/entt_registry.hpp"
#include "sides/entt_side.hpp"

namespace bench::entt_side {
namespace {

template <class Registry, class... Others>
class PassTrial final : public Trial {
 public:
  /// `bind` takes the filled registry and returns one step over it.
  template <class Bind>
  PassTrial(Registry registry, Bind bind)
      : registry_(std::move(registry)), step_(bind(registry_)) {}

  void step() override { step_(); }
  std::uint64_t checksum() override { return checksum_of<Others...>(registry_); }

 private:
  Registry registry_;
  std::function<void()> step_;
};

TrialPointer move_trial(entt::registry filled, Iteration iteration) {
  using MoveTrial = PassTrial<entt::registry>;
  if (iteration == Iteration::views) {
    return std::make_unique<MoveTrial>(std::move(filled), [](entt::registry& registry) {
      return [view = registry.view<Position, const Velocity>()] { run_system<Move>(view); };
    });
  }
  return std::make_unique<MoveTrial>(std::move(filled), [](entt::registry& registry) {
    return [group = registry.group<Position, Velocity>()] { run_system<Move>(group); };
  });
}

template <std::size_t... Bits>
void add_tags(entt::registry& registry, entt::entity entity, std::size_t i,
              std::index_sequence<Bits...> /*bits*/) {
  ((has_tag(i, Bits) ? registry.emplace<Tag<Bits>>(entity) : void()), ...);
}

template <class Registry>
Registry frame_registry(std::size_t count) {
  Registry registry;
  const auto entities = spawn_listed_movers(registry, count);
  for (std::size_t i = 0; i < count; ++i) {
    if (has_acceleration(i)) {
      registry.template emplace<Acceleration>(entities[i]);
    }
    if (has_health(i)) {
      registry.template emplace<Health>(entities[i], health_of(i));
    }
    if (has_damage(i)) {
      registry.template emplace<Damage>(entities[i], damage_of(i));
    }
    if (has_age(i)) {
      registry.template emplace<Age>(entities[i]);
    }
  }
  return registry;
}

template <class Registry, class Accelerated, class Moving, class Fighting>
auto bind_frame(Registry& registry, Accelerated accelerated, Moving moving, Fighting fighting) {
  return [=, &healths = registry.template storage<Health>(),
          &ages = registry.template storage<Age>()] {
    run_system<ApplyForces>(accelerated);
    accelerated.each([](const Acceleration& a, Velocity& v) { Accelerate{}.each(v, a); });
    run_system<Move>(moving);
    run_system<Bounce>(moving);
    run_system<TakeDamage>(fighting);
    for (Health& health : healths) {
      Revive{}.each(health);
    }
    for (Age& age : ages) {
      GrowOlder{}.each(age);
    }
  };
}

template <class Registry>
TrialPointer frame_trial(std::size_t count, Iteration iteration) {
  using FrameTrial = PassTrial<Registry, Acceleration, Health, Damage, Age>;
  if (iteration == Iteration::views) {
    return std::make_unique<FrameTrial>(frame_registry<Registry>(count), [](Registry& registry) {
      return bind_frame(registry, registry.template view<Acceleration, Velocity>(),
                        registry.template view<Position, Velocity>(),
                        registry.template view<Health, Damage>());
    });
  }
  // A component can be owned by one group only, so Velocity goes to the group that is larger.
  return std::make_unique<FrameTrial>(frame_registry<Registry>(count), [](Registry& registry) {
    return bind_frame(registry, registry.template group<Acceleration>(entt::get<Velocity>),
                      registry.template group<Position, Velocity>(),
                      registry.template group<Health, Damage>());
  });
}

enum class WideEntity : std::uint64_t {};

}  // namespace

TrialPointer move(std::size_t count, Iteration iteration) {
  entt::registry registry;
  spawn_listed_movers(registry, count);
  return move_trial(std::move(registry), iteration);
}

TrialPointer move_fragmented(std::size_t count, Iteration iteration) {
  entt::registry registry;
  const std::vector<entt::entity> entities = spawn_listed_movers(registry, count);
  for (std::size_t i = 0; i < count; ++i) {
    add_tags(registry, entities[i], i, std::make_index_sequence<tag_count>());
  }
  return move_trial(std::move(registry), iteration);
}

TrialPointer frame(std::size_t count, Iteration iteration) {
  if (count < entt::entt_traits<entt::entity>::entity_mask) {
    return frame_trial<entt::registry>(count, iteration);
  }
  return frame_trial<entt::basic_registry<WideEntity>>(count, iteration);
}

}  // namespace bench::entt_side
