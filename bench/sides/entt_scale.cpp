#include <array>
#include <utility>
#include <vector>

#include "sides/entt_registry.hpp"
#include "sides/memory_warmth.hpp"
#include "sides/scale.hpp"

namespace bench::scale {
namespace {

/// A system walks a list of its matches, as a group that owns nothing does, less its upkeep. That
/// is faster than a view.
class CrowdTrial final : public Trial {
 public:
  explicit CrowdTrial(bool churning) : churning_(churning) {
    for (std::size_t bit = 0; bit < crowd_tags; ++bit) {
      tags_[bit] = &registry_.storage<Tag<0>>(static_cast<entt::id_type>(bit));
    }
    for (std::size_t i = 0; i < crowd_entities; ++i) {
      last_ = spawn();
      for (std::size_t bit = 0; bit < crowd_tags; ++bit) {
        if (has_tag(i % crowd_tables, bit)) tags_[bit]->emplace(last_);
      }
    }
    last_ = spawn();
    for (std::size_t system = 0; system < crowd_systems; ++system) {
      const auto tag = [&](std::size_t which) -> auto& { return *tags_[tag_of(system, which)]; };
      const entt::basic_view view(tag(0), tag(1), tag(2));
      matches_[system].assign(view.begin(), view.end());
    }
  }

  void step() override {
    if (churning_) registry_.destroy(std::exchange(last_, spawn()));
    auto& ages = registry_.storage<Age>();
    for (const std::vector<entt::entity>& matches : matches_) {
      for (const entt::entity entity : matches) GrowOlder{}.each(ages.get(entity));
    }
  }

  std::uint64_t checksum() override {
    Checksum sum;
    for (const Age& age : registry_.storage<Age>()) sum.add(age);
    return sum.value();
  }

 private:
  entt::entity spawn() {
    const entt::entity entity = registry_.create();
    registry_.emplace<Age>(entity);
    return entity;
  }

  bool churning_;
  entt::registry registry_;
  entt::entity last_{};
  std::array<entt::storage_for_t<Tag<0>>*, crowd_tags> tags_{};
  std::array<std::vector<entt::entity>, crowd_systems> matches_;
};

class EnttGrowth final : public GrowthTrial {
 public:
  void step() override {
    return_free_memory();
    entt::registry registry;
    const auto group = registry.group<Position, Velocity>();
    auto& positions = registry.storage<Position>();
    auto& velocities = registry.storage<Velocity>();
    const auto spawn = [&](std::size_t i) {
      const entt::entity entity = registry.create();
      positions.emplace(entity, position_of(i));
      velocities.emplace(entity, velocity_of(i));
    };
    grow(spawn, [&] { entt_side::run_system<Move>(group); });
    checksum_ = entt_side::checksum_of(registry);
  }
};

}  // namespace

TrialPointer crowd_with_entt(bool churning) { return std::make_unique<CrowdTrial>(churning); }
TrialPointer grow_with_entt() { return std::make_unique<EnttGrowth>(); }

}  // namespace bench::scale
