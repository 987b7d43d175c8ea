#include <algorithm>
#include <array>
#include <span>

#include "sides/weft_side.hpp"
#include "sides/weft_world.hpp"

namespace bench {

struct SparseHealth {
  Health health;
};

}  // namespace bench

template <>
struct weft::Traits<bench::SparseHealth> {
  static constexpr auto storage = weft::Storage::sparse;
};

namespace bench::weft_side {
namespace {

void spawn_movers_singly(weft::World& world, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    world.spawn(position_of(i), velocity_of(i));
  }
}

template <void (*Spawn)(weft::World&, std::size_t)>
class SpawnTrial final : public Trial {
 public:
  explicit SpawnTrial(std::size_t count) : count_(count) {}

  void prepare() override { world_ = weft::World(); }
  void step() override { Spawn(world_, count_); }
  std::uint64_t checksum() override { return checksum_of(world_); }

 private:
  std::size_t count_;
  weft::World world_;
};

class DestroyTrial final : public Trial {
 public:
  explicit DestroyTrial(std::size_t count) : count_(count) {}

  void prepare() override {
    world_ = weft::World();
    victims_ = shuffled(spawn_listed_movers(world_, count_));
    victims_.resize(count_ - survivor_count);
  }

  void step() override {
    for (const weft::Entity entity : victims_) {
      world_.destroy(entity);
    }
  }

  std::uint64_t checksum() override { return checksum_of(world_); }

 private:
  std::size_t count_;
  weft::World world_;
  std::vector<weft::Entity> victims_;
};

std::uint64_t sum_singly(weft::World& world, std::span<const weft::Entity> entities) {
  const weft::Lookup<Position> positions = world.lookup<Position>();
  std::uint64_t sum = 0;
  for (const weft::Entity entity : entities) {
    sum += read_value(*positions.find(entity));
  }
  return sum;
}

std::uint64_t sum_in_batches(weft::World& world, std::span<const weft::Entity> entities) {
  std::array<const Position*, 256> buffer{};
  std::uint64_t sum = 0;
  while (!entities.empty()) {
    const std::size_t size = std::min(buffer.size(), entities.size());
    const std::span<const Position*> found(buffer.data(), size);
    world.find_many<Position>(entities.first(size), found);
    for (const Position* position : found) {
      sum += read_value(*position);
    }
    entities = entities.subspan(size);
  }
  return sum;
}

template <std::uint64_t (*Sum)(weft::World&, std::span<const weft::Entity>)>
class ReadTrial final : public Trial {
 public:
  explicit ReadTrial(std::size_t count) : entities_(shuffled(spawn_listed_movers(world_, count))) {}

  void step() override { sum_ += Sum(world_, entities_); }
  std::uint64_t checksum() override { return sum_; }

 private:
  weft::World world_;
  std::vector<weft::Entity> entities_;
  std::uint64_t sum_ = 0;
};

template <class Component>
class AddAndRemoveTrial final : public Trial {
 public:
  explicit AddAndRemoveTrial(std::size_t count) : entities_(spawn_listed_movers(world_, count)) {}

  void step() override {
    add_to_all();
    for (const weft::Entity entity : entities_) {
      world_.remove<Component>(entity);
    }
  }

  /// Covers the world after the removals, and again after one more round of additions.
  std::uint64_t checksum() override {
    const std::uint64_t without = checksum_of<Component>(world_);
    add_to_all();
    return without + checksum_of<Component>(world_);
  }

 private:
  void add_to_all() {
    for (std::size_t i = 0; i < entities_.size(); ++i) {
      world_.add(entities_[i], Component{health_of(i)});
    }
  }

  weft::World world_;
  std::vector<weft::Entity> entities_;
};

class HoldTrial final : public Trial {
 public:
  explicit HoldTrial(std::size_t count) {
    if (count != 0) {
      spawn_movers(world_, count);
    }
  }

  void step() override {}
  std::uint64_t checksum() override { return checksum_of(world_); }

 private:
  weft::World world_;
};

}  // namespace

TrialPointer spawn_singly(std::size_t count) {
  return std::make_unique<SpawnTrial<spawn_movers_singly>>(count);
}

TrialPointer spawn_in_bulk(std::size_t count) {
  return std::make_unique<SpawnTrial<spawn_movers>>(count);
}

TrialPointer destroy(std::size_t count) { return std::make_unique<DestroyTrial>(count); }

TrialPointer read_singly(std::size_t count) {
  return std::make_unique<ReadTrial<sum_singly>>(count);
}

TrialPointer read_in_batches(std::size_t count) {
  return std::make_unique<ReadTrial<sum_in_batches>>(count);
}

TrialPointer add_and_remove(std::size_t count) {
  return std::make_unique<AddAndRemoveTrial<Health>>(count);
}

TrialPointer add_and_remove_sparse(std::size_t count) {
  return std::make_unique<AddAndRemoveTrial<SparseHealth>>(count);
}

TrialPointer hold(std::size_t count) { return std::make_unique<HoldTrial>(count); }

}  // namespace bench::weft_side
