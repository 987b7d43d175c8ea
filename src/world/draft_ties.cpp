// A draft's hierarchy, links and indexes.
#include <algorithm>

#include "storage/differences.hpp"
#include "storage/hierarchy.hpp"
#include "storage/index.hpp"
#include "storage/relation.hpp"
#include "world/draft.hpp"

namespace weft::detail {
namespace {

/// Exchanges two places in the dense order of a set of list heads.
void swap_heads(const Family& family, Store& heads, std::uint32_t a, std::uint32_t b) {
  const auto own_position = [&](std::uint32_t position) -> std::uint32_t& {
    own_page(heads.owners, family.tree, dense_page(heads, position));
    own_page(heads.values, family.tree, dense_page(heads, position));
    const std::uint32_t slot = dense_owner(heads, position).index();
    return reinterpret_cast<std::uint32_t*>(
        own_page(heads.positions, family.tree, slot >> sparse_bits))[slot & sparse_mask];
  };
  std::uint32_t& first = own_position(a);
  std::swap(first, own_position(b));
  std::swap(dense_owner(heads, a), dense_owner(heads, b));
  std::swap(*reinterpret_cast<LinkHead*>(dense_value(heads, heads.values, a)),
            *reinterpret_cast<LinkHead*>(dense_value(heads, heads.values, b)));
}

}  // namespace

void admit_links(WorldHead& world, const RelationInfo& relation) {
  for (const TypeInfo* heads : relation.heads) core_of(world).store_for(*heads);
}

void Draft::unlink(const RelationInfo& relation, Entity source, Entity target) {
  const Store& outgoing = data_->store_of(*relation.heads[source_end]);
  const std::uint32_t id = find_link(annex_of(&outgoing), source, target);
  expect_sound(id != 0, "it removes a link of ", *relation.data, " that is not there");
  const Relation links(data_->state, outgoing);
  links.prepare_unlink(data_->state, {&id, 1});
  links.unlink(data_->state, id);
}

void Draft::link(const RelationInfo& relation, Entity source, Entity target, void* value) {
  Data& data = *data_;
  Store* heads[] = {&data.store_of(*relation.heads[source_end]),
                    &data.store_of(*relation.heads[target_end])};
  for (const End end : {source_end, target_end}) {
    const Entity entity = end == source_end ? source : target;
    const std::uint32_t position = sparse_position(*heads[end], entity.index());
    expect_sound(find_slot(data.state, entity) != nullptr &&
                     (position == 0 || dense_owner(*heads[end], position - 1) == entity),
                 "a link of ", *relation.data, " ends in slot ", entity.index(),
                 " at an entity that is not alive");
  }
  if (heads[source_end]->annex.size == 0) {
    Annex& annex = own_annex(data.family(), *heads[source_end]);
    annex.data = data.store_of(*relation.data).type;
    annex.incoming = heads[target_end]->type;
    annex.destroys_sources = relation.destroys_sources;
  }
  Relation(data.state, *heads[source_end]).link(data.state, source, target, value);
}

void Draft::order_link_ends(const RelationInfo& relation, End end, std::uint32_t count,
                            std::span<const Placement> placements) {
  Store& heads = data_->store_of(*relation.heads[end]);
  const auto expect_order = [&](bool holds) {
    expect_sound(holds, "the order of the ends of ", *relation.data, " does not fit its links");
  };
  expect_order(heads.count == count);

  // Linking and unlinking have disturbed some of the places that are not listed.
  Vector<Placement> wanted(placements.begin(), placements.end(), data_->world.pool);
  const Store* old = store_at(data_->base, heads.type->id);
  const std::uint32_t kept = old != nullptr ? std::min(count, old->count) : 0;
  const std::uint32_t per_page = 1U << heads.type->dense_shift;
  for (std::uint32_t first = 0; first < kept; first += per_page) {
    if (&dense_owner(*old, first) == &dense_owner(heads, first)) continue;
    for (std::uint32_t position = first; position < std::min(kept, first + per_page); ++position) {
      if (std::ranges::binary_search(placements, position, {}, &Placement::position)) continue;
      wanted.push_back({position, dense_owner(*old, position)});
    }
  }
  for (const auto [position, entity] : wanted) {
    const std::uint32_t present = sparse_position(heads, entity.index());
    expect_order(present != 0 && position < count);
    if (present != position + 1) swap_heads(data_->family(), heads, position, present - 1);
  }
  for (const auto [position, entity] : wanted) expect_order(dense_owner(heads, position) == entity);
}

void Draft::detach(std::span<const Entity> children) {
  State& state = data_->state;
  for (const Entity child : children) {
    expect_sound(find_slot(data_->base, child) != nullptr, child, " was never attached");
    prepare_detach(state, slot_id(child));
    detail::detach(state, slot_id(child));
  }
  for (const Entity gone : data_->released) {
    const Node node = Nodes::read(state.nodes, slot_id(gone));
    expect_sound(node.parent == 0 && node.first_child == 0, gone,
                 " is in the hierarchy but is not alive");
  }
}

void Draft::append_children(Entity parent, std::span<const Entity> children) {
  State& state = data_->state;
  expect_sound(find_slot(state, parent) != nullptr, parent, " is a parent but is not alive");
  for (const Entity child : children) {
    expect_sound(find_slot(state, child) != nullptr, child, " is a child but is not alive");
    expect_sound(Nodes::read(state.nodes, slot_id(child)).parent == 0, child, " has two parents");
    expect_sound(!is_in_subtree(state, slot_id(child), slot_id(parent)), child,
                 " is its own ancestor");
    prepare_attach(state, slot_id(child), slot_id(parent));
    attach(state, slot_id(child), slot_id(parent));
  }
}

void Draft::Data::reindex(Store& store) {
  const Side before{base, store_at(base, store.type->id)};
  const Side after{state, &store};
  const auto differs = [&](const void* value, const void* other) {
    return other == nullptr || !store.type->info.key.equal(value, other);
  };
  for_each_unshared(before, after, true, [&](Entity entity, const void* old, const void* now) {
    if (!differs(old, now)) return;
    prepare_unindex(state, store, entity);
    unindex(store, entity);
  });
  for_each_unshared(after, before, true, [&](Entity entity, const void* now, const void* old) {
    if (!differs(now, old)) return;
    prepare_index(state, store, entity, now);
    index_value(state, store, entity);
  });
}

}  // namespace weft::detail
