#include <iterator>

#include "sides/entt_registry.hpp"
#include "sides/entt_side.hpp"

namespace bench::entt_side {
namespace {

/// Feeds `insert` with `Make(0)`, `Make(1)` and so on, with no array in between.
template <auto Make>
struct Generator {
  using iterator_category = std::input_iterator_tag;
  using value_type = decltype(Make(0));
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = value_type;

  value_type operator*() const { return Make(index); }

  Generator& operator++() {
    ++index;
    return *this;
  }

  std::size_t index = 0;
};

/// Spawns as many movers as `entities` has room for.
void spawn_movers_in_bulk(entt::registry& registry, std::vector<entt::entity>& entities) {
  auto& positions = registry.storage<Position>();
  auto& velocities = registry.storage<Velocity>();
  registry.storage<entt::entity>().reserve(entities.size());
  positions.reserve(entities.size());
  velocities.reserve(entities.size());
  registry.create(entities.begin(), entities.end());
  positions.insert(entities.begin(), entities.end(), Generator<position_of>{});
  velocities.insert(entities.begin(), entities.end(), Generator<velocity_of>{});
}

class SpawnSinglyTrial final : public Trial {
 public:
  explicit SpawnSinglyTrial(std::size_t count) : count_(count) {}

  void prepare() override { registry_ = entt::registry(); }

  void step() override {
    auto& positions = registry_.storage<Position>();
    auto& velocities = registry_.storage<Velocity>();
    for (std::size_t i = 0; i < count_; ++i) {
      const entt::entity entity = registry_.create();
      positions.emplace(entity, position_of(i));
      velocities.emplace(entity, velocity_of(i));
    }
  }

  std::uint64_t checksum() override { return checksum_of(registry_); }

 private:
  std::size_t count_;
  entt::registry registry_;
};

class SpawnInBulkTrial final : public Trial {
 public:
  explicit SpawnInBulkTrial(std::size_t count) : entities_(count) {}

  void prepare() override { registry_ = entt::registry(); }
  void step() override { spawn_movers_in_bulk(registry_, entities_); }
  std::uint64_t checksum() override { return checksum_of(registry_); }

 private:
  entt::registry registry_;
  std::vector<entt::entity> entities_;
};

class DestroyTrial final : public Trial {
 public:
  explicit DestroyTrial(std::size_t count) : count_(count) {}

  void prepare() override {
    registry_ = entt::registry();
    victims_ = shuffled(spawn_listed_movers(registry_, count_));
    victims_.resize(count_ - survivor_count);
  }

  void step() override {
    for (const entt::entity entity : victims_) {
      registry_.destroy(entity);
    }
  }

  std::uint64_t checksum() override { return checksum_of(registry_); }

 private:
  std::size_t count_;
  entt::registry registry_;
  std::vector<entt::entity> victims_;
};

class ReadTrial final : public Trial {
 public:
  explicit ReadTrial(std::size_t count)
      : entities_(shuffled(spawn_listed_movers(registry_, count))) {}

  void step() override {
    const auto& positions = registry_.storage<Position>();
    std::uint64_t sum = 0;
    for (const entt::entity entity : entities_) {
      sum += read_value(positions.get(entity));
    }
    sum_ += sum;
  }

  std::uint64_t checksum() override { return sum_; }

 private:
  entt::registry registry_;
  std::vector<entt::entity> entities_;
  std::uint64_t sum_ = 0;
};

class AddAndRemoveTrial final : public Trial {
 public:
  explicit AddAndRemoveTrial(std::size_t count)
      : entities_(spawn_listed_movers(registry_, count)) {}

  void step() override {
    add_to_all();
    auto& healths = registry_.storage<Health>();
    for (const entt::entity entity : entities_) {
      healths.erase(entity);
    }
  }

  /// Covers the registry after the removals, and again after one more round of additions.
  std::uint64_t checksum() override {
    const std::uint64_t without = checksum_of<Health>(registry_);
    add_to_all();
    return without + checksum_of<Health>(registry_);
  }

 private:
  void add_to_all() {
    auto& healths = registry_.storage<Health>();
    for (std::size_t i = 0; i < entities_.size(); ++i) {
      healths.emplace(entities_[i], health_of(i));
    }
  }

  entt::registry registry_;
  std::vector<entt::entity> entities_;
};

class HoldTrial final : public Trial {
 public:
  explicit HoldTrial(std::size_t count) {
    if (count != 0) {
      std::vector<entt::entity> entities(count);
      spawn_movers_in_bulk(registry_, entities);
    }
  }

  void step() override {}
  std::uint64_t checksum() override { return checksum_of(registry_); }

 private:
  entt::registry registry_;
};

}  // namespace

TrialPointer spawn_singly(std::size_t count) { return std::make_unique<SpawnSinglyTrial>(count); }

TrialPointer spawn_in_bulk(std::size_t count) { return std::make_unique<SpawnInBulkTrial>(count); }

TrialPointer destroy(std::size_t count) { return std::make_unique<DestroyTrial>(count); }

TrialPointer read_singly(std::size_t count) { return std::make_unique<ReadTrial>(count); }

TrialPointer add_and_remove(std::size_t count) {
  return std::make_unique<AddAndRemoveTrial>(count);
}

TrialPointer hold(std::size_t count) { return std::make_unique<HoldTrial>(count); }

}  // namespace bench::entt_side
