#include "cluster/identities.hpp"

#include <algorithm>

namespace weft::detail::cluster {
namespace {

constexpr std::uint64_t nameless = 1;

}  // namespace

std::uint64_t Identities::name_of(Entity entity) {
  if (const auto* id = world_.find<const GlobalId>(entity)) return id->value;
  const auto dead = ids_.find(entity);
  return dead == ids_.end() ? nameless : dead->second;
}

Entity Identities::entity_named(std::uint64_t id) {
  if (id == nameless) return make_entity(none, 1);
  if (const Entity here = find(id)) return here;
  const auto dead = handles_.find(id);
  return dead != handles_.end() ? dead->second : world_.spawn(GlobalId{id}, Ghost{});
}

void Identities::note_death(Entity entity, std::uint64_t id) {
  ids_[entity] = id;
  handles_[id] = entity;
}

void Identities::keep_deaths_of(const std::unordered_set<Entity>& referred_to) {
  std::erase_if(ids_, [&](const auto& dead) { return !referred_to.contains(dead.first); });
  std::erase_if(handles_, [&](const auto& dead) { return !referred_to.contains(dead.second); });
}

Deaths Identities::list_deaths() const {
  Deaths all;
  for (const auto& [entity, id] : ids_) {
    all.handles.push_back(entity.bits());
    all.ids.push_back(id);
  }
  return all;
}

void Identities::take_deaths() {
  keep_deaths_of({});
  const auto* all = world_.find_resource<const Deaths>();
  for (std::size_t i = 0; all != nullptr && i < std::min(all->ids.size(), all->handles.size());
       ++i) {
    note_death(Entity::from_bits(all->handles[i]), all->ids[i]);
  }
  world_.remove_resource<Deaths>();
}

}  // namespace weft::detail::cluster
