#include <vector>

#include "sides/trees.hpp"
#include "sides/weft_world.hpp"

namespace bench::weft_side {
namespace {

struct Propagate {
  void each(Global& global, const Local& local, weft::Parent<Global> parent) const {
    place(global, local, parent.get());
  }
};

class PropagateTrial final : public Trial {
 public:
  PropagateTrial(std::size_t count, Forest forest, std::size_t threads)
      : nodes_(count), forest_(forest), pool_(threads) {
    for (const std::size_t i : spawn_order(forest, count)) {
      nodes_[i] = world_.spawn(local_of(i), Global{});
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (parent_of(i) != no_parent) world_.set_parent(nodes_[i], nodes_[parent_of(i)]);
    }
  }

  void step() override {
    if (forest_ == Forest::changing) {
      const std::size_t moved = moved_in(steps_++, nodes_.size());
      world_.set_parent(nodes_[moved], weft::Entity());
      world_.set_parent(nodes_[moved], nodes_[moved - moved % tree_size]);
    }
    schedule_.run(world_, pool_);
  }

  std::uint64_t checksum() override {
    Checksum sum;
    world_.each([&](const Local& local, const Global& global) { sum.add(local, global); });
    return sum.value();
  }

 private:
  weft::World world_;
  std::vector<weft::Entity> nodes_;
  Forest forest_;
  std::size_t steps_ = 0;
  weft::ThreadPool pool_;
  weft::Schedule<Propagate> schedule_;
};

struct Mount {
  weft::Entity ship;
};
WEFT_REFLECT(Mount, ship);

class InstantiateTrial final : public Trial {
 public:
  explicit InstantiateTrial(std::size_t ships) : ships_(ships) {}

  void prepare() override {
    world_ = weft::World();
    std::vector<weft::Entity> parts;
    for (const std::size_t parent : ship_parents) {
      const std::size_t i = parts.size();
      parts.push_back(world_.spawn(weft::Prefab{}, position_of(i)));
      if (parent == no_parent) {
        world_.add(parts[i], velocity_of(i), health_of(i));
        continue;
      }
      world_.set_parent(parts[i], parts[parent]);
      if (parent == 0) world_.add(parts[i], damage_of(i));
      if (parent != 0) world_.add(parts[i], Mount{parts[0]});
    }
    prefab_ = parts[0];
  }

  void step() override {
    for (std::size_t i = 0; i < ships_; ++i) world_.instantiate(prefab_, position_of(i));
  }

  std::uint64_t checksum() override {
    Checksum sum;
    const weft::World& world = world_;
    world.each([&](weft::Entity entity, const Position& position) {
      const weft::Entity parent = world.parent(entity);
      sum.add(position, parent ? world.get<Position>(parent) : Position{});
    });
    world.each([&](const Velocity& velocity, const Health& health) { sum.add(velocity, health); });
    world.each([&](const Damage& damage) { sum.add(damage); });
    world.each([&](const Mount& mount) { sum.add(world.get<Position>(mount.ship)); });
    return sum.value();
  }

 private:
  std::size_t ships_;
  weft::World world_;
  weft::Entity prefab_;
};

}  // namespace

TrialPointer propagate(std::size_t count, Forest forest, std::size_t threads) {
  return std::make_unique<PropagateTrial>(count, forest, threads);
}

TrialPointer instantiate(std::size_t ships) { return std::make_unique<InstantiateTrial>(ships); }

}  // namespace bench::weft_side
