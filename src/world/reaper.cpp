#include "world/reaper.hpp"

#include <algorithm>

#include "storage/hierarchy.hpp"

namespace weft::detail {

bool has_ties(const WorldCore& world, Entity entity) noexcept {
  const Node node = Nodes::read(world.state.nodes, slot_id(entity));
  return node.parent != 0 || node.first_child != 0 ||
         std::ranges::any_of(world.sparse_stores, [&](const Store* store) {
           return (store->type->info.duty & link_duties) != 0 && in_sparse_set(*store, entity);
         });
}

std::span<const Entity> Reaper::gather(const WorldCore& world, std::span<const Entity> entities) {
  const State& state = world.state;
  marks_.clear();
  found_.clear();
  doomed_.clear();
  relations_.clear();
  for (const Store* store : world.sparse_stores) {
    if (Relation::has_links(store)) relations_.emplace_back(state, *store);
  }
  const auto find = [&](Entity entity) {
    if (marks_[entity.index()] != 0) return;
    marks_.set(entity.index(), 1);
    found_.push_back(entity);
  };
  for (const Entity entity : entities) find(entity);
  for (std::size_t i = 0; i < found_.size(); ++i) {  // NOLINT(*-loop-convert): it grows
    const Entity entity = found_[i];
    for_each_child(state, slot_id(entity),
                   [&](std::uint32_t id) { find(entity_at(state, id - 1)); });
    for (const Relation& relation : relations_) {
      if (!relation.annex().destroys_sources) continue;
      relation.for_each(target_end, entity,
                        [&](std::uint32_t id) { find(relation.record(id).ends[source_end]); });
    }
  }
  for (const Entity entity : found_) {
    const std::uint32_t parent = Nodes::read(state.nodes, slot_id(entity)).parent;
    if (parent != 0 && marks_[parent - 1] != 0) continue;
    for_each_upward(state, slot_id(entity),
                    [&](std::uint32_t id) { doomed_.push_back(entity_at(state, id - 1)); });
  }
  return doomed_;
}

void Reaper::prepare_cuts(WorldCore& world) {
  for (const Entity entity : doomed_) prepare_detach(world.state, slot_id(entity));
  for (const Relation& relation : relations_) {
    links_.clear();
    for (const Entity entity : doomed_) {
      for (const End end : both_ends) {
        relation.for_each(end, entity, [&](std::uint32_t id) { links_.push_back(id); });
      }
    }
    relation.prepare_unlink(world.state, links_);
  }
}

void Reaper::cut(WorldCore& world) const noexcept {
  for (const Entity entity : doomed_) {
    detach(world.state, slot_id(entity));
    for (const Relation& relation : relations_) {
      for (const End end : both_ends) {
        while (const std::uint32_t id = find_head(&relation.heads(end), entity).first) {
          relation.unlink(world.state, id);
        }
      }
    }
  }
}

}  // namespace weft::detail
