// EnTT has no hierarchy or prefabs, so these are the forms that its users write.
#include <array>
#include <vector>

#include "sides/entt_registry.hpp"
#include "sides/trees.hpp"

namespace bench::entt_side {
namespace {

struct Relationship {
  entt::entity parent = entt::null;
  entt::entity first = entt::null;
  entt::entity previous = entt::null;
  entt::entity next = entt::null;
};

template <class Storage>
void attach(Storage& relationships, entt::entity child, entt::entity parent) {
  Relationship& above = relationships.get(parent);
  Relationship& own = relationships.get(child);
  own = {parent, own.first, entt::null, above.first};
  if (above.first != entt::null) relationships.get(above.first).previous = child;
  above.first = child;
}

template <class Storage>
void detach(Storage& relationships, entt::entity child) {
  const Relationship own = relationships.get(child);
  (own.previous != entt::null ? relationships.get(own.previous).next
                              : relationships.get(own.parent).first) = own.next;
  if (own.next != entt::null) relationships.get(own.next).previous = own.previous;
}

/// All that the sorted form reads of the hierarchy.
struct ParentLink {
  entt::entity entity = entt::null;
};

class PropagateTrial final : public Trial {
 public:
  PropagateTrial(std::size_t count, Forest forest, Traversal traversal)
      : nodes_(count), forest_(forest), traversal_(traversal) {
    for (const std::size_t i : spawn_order(forest, count)) {
      nodes_[i] = registry_.create();
      locals_.emplace(nodes_[i], local_of(i));
      globals_.emplace(nodes_[i]);
      relationships_.emplace(nodes_[i]);
      parents_.emplace(nodes_[i]);
    }
    std::vector<std::size_t> ranks(count);
    for (std::size_t i = 0; i < count; ++i) {
      ranks[entt::to_entity(nodes_[i])] = i;
      if (parent_of(i) == no_parent) {
        roots_.push_back(nodes_[i]);
      } else {
        attach(relationships_, nodes_[i], nodes_[parent_of(i)]);
        parents_.get(nodes_[i]).entity = nodes_[parent_of(i)];
      }
    }
    // The best order that there is, which no step upsets: each tree together, parents first.
    if (traversal == Traversal::sorted) {
      registry_.group<Global, Local, ParentLink>().sort([&](entt::entity a, entt::entity b) {
        return ranks[entt::to_entity(a)] < ranks[entt::to_entity(b)];
      });
    }
  }

  void step() override {
    if (forest_ == Forest::changing) {
      const std::size_t moved = moved_in(steps_++, nodes_.size());
      const entt::entity root = nodes_[moved - moved % tree_size];
      detach(relationships_, nodes_[moved]);
      attach(relationships_, nodes_[moved], root);
      parents_.get(nodes_[moved]).entity = root;
    }
    if (traversal_ == Traversal::recursive) {
      for (const entt::entity root : roots_) descend(root, nullptr);
      return;
    }
    registry_.group<Global, Local, ParentLink>().each(
        [&globals = globals_](Global& global, const Local& local, const ParentLink& parent) {
          place(global, local, parent.entity == entt::null ? nullptr : &globals.get(parent.entity));
        });
  }

  std::uint64_t checksum() override {
    Checksum sum;
    registry_.view<Local, Global>().each(
        [&](const Local& local, const Global& global) { sum.add(local, global); });
    return sum.value();
  }

 private:
  /// Gives the next sibling.
  entt::entity descend(entt::entity node, const Global* parent) {
    Global& global = globals_.get(node);
    place(global, locals_.get(node), parent);
    const Relationship& own = relationships_.get(node);
    for (entt::entity child = own.first; child != entt::null;) child = descend(child, &global);
    return own.next;
  }

  entt::registry registry_;
  entt::storage_for_t<Local>& locals_ = registry_.storage<Local>();
  entt::storage_for_t<Global>& globals_ = registry_.storage<Global>();
  entt::storage_for_t<Relationship>& relationships_ = registry_.storage<Relationship>();
  entt::storage_for_t<ParentLink>& parents_ = registry_.storage<ParentLink>();
  std::vector<entt::entity> nodes_;
  std::vector<entt::entity> roots_;
  Forest forest_;
  Traversal traversal_;
  std::size_t steps_ = 0;
};

struct ShipLink {
  entt::entity ship;
};

/// A factory function, which is quicker than copying a prototype through type-erased storage.
class InstantiateTrial final : public Trial {
 public:
  explicit InstantiateTrial(std::size_t ships) : ships_(ships) {}

  void prepare() override { registry_ = entt::registry(); }

  void step() override {
    auto& positions = registry_.storage<Position>();
    auto& velocities = registry_.storage<Velocity>();
    auto& healths = registry_.storage<Health>();
    auto& damages = registry_.storage<Damage>();
    auto& links = registry_.storage<ShipLink>();
    auto& relationships = registry_.storage<Relationship>();
    for (std::size_t ship = 0; ship < ships_; ++ship) {
      std::array<entt::entity, ship_parents.size()> parts{};
      registry_.create(parts.begin(), parts.end());
      for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::size_t parent = ship_parents[i];
        positions.emplace(parts[i], position_of(parent == no_parent ? ship : i));
        relationships.emplace(parts[i]);
        if (parent == no_parent) {
          velocities.emplace(parts[i], velocity_of(i));
          healths.emplace(parts[i], health_of(i));
          continue;
        }
        attach(relationships, parts[i], parts[parent]);
        if (parent == 0) damages.emplace(parts[i], damage_of(i));
        if (parent != 0) links.emplace(parts[i], parts[0]);
      }
    }
  }

  std::uint64_t checksum() override {
    Checksum sum;
    registry_.view<Position, Relationship>().each(
        [&](const Position& position, const Relationship& own) {
          sum.add(position,
                  own.parent != entt::null ? registry_.get<Position>(own.parent) : Position{});
        });
    registry_.view<Velocity, Health>().each(
        [&](const Velocity& velocity, const Health& health) { sum.add(velocity, health); });
    registry_.view<Damage>().each([&](const Damage& damage) { sum.add(damage); });
    registry_.view<ShipLink>().each(
        [&](const ShipLink& link) { sum.add(registry_.get<Position>(link.ship)); });
    return sum.value();
  }

 private:
  std::size_t ships_;
  entt::registry registry_;
};

}  // namespace

TrialPointer propagate(std::size_t count, Forest forest, Traversal traversal) {
  return std::make_unique<PropagateTrial>(count, forest, traversal);
}

TrialPointer instantiate(std::size_t ships) { return std::make_unique<InstantiateTrial>(ships); }

}  // namespace bench::entt_side
