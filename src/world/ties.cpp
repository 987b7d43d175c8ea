// Changing parents and links.
#include "world/ties.hpp"

#include "storage/hierarchy.hpp"

namespace weft::detail {
namespace {

/// Only `lasting` is remembered.
Relation open_as(WorldCore& world, const RelationInfo& info, const RelationInfo* lasting) {
  Store& outgoing = world.store_for(*info.heads[source_end]);
  if (outgoing.annex.size == 0) {
    const TypeRecord& data = *world.store_for(*info.data).type;
    data.relation = lasting;
    const Store& incoming = world.store_for(*info.heads[target_end]);
    Annex& annex = own_annex(world.family(), outgoing);
    annex.data = &data;
    annex.incoming = incoming.type;
    annex.destroys_sources = info.destroys_sources;
  }
  return {world.state, outgoing};
}

}  // namespace

bool set_parent(WorldHead& head, Entity child, Entity parent) {
  if (find_slot(head.state, child) == nullptr) return false;
  WorldCore& world = admit_change(head, "set_parent");
  State& state = world.state;
  const auto refuse = [&](ErrorKind kind, std::string_view why) {
    fail(kind, "cannot make ", parent, " the parent of ", child, why);
  };
  if (parent && find_slot(state, parent) == nullptr) {
    refuse(ErrorKind::absent, ": the parent is not alive; pass Entity{} to detach");
  }
  const std::uint32_t id = slot_id(child);
  if (Nodes::read(state.nodes, id).parent == (parent ? slot_id(parent) : 0)) return true;
  if (parent && is_in_subtree(state, id, slot_id(parent))) {
    refuse(ErrorKind::misuse, ": that is a cycle, in which it would be its own ancestor");
  }
  ++world.revision;
  prepare_detach(state, id);
  if (parent) prepare_attach(state, id, slot_id(parent));
  detach(state, id);
  if (parent) attach(state, id, slot_id(parent));
  world.expire_references();
  return true;
}

Relation open_relation(WorldCore& world, const RelationInfo& info) {
  return open_as(world, info, &info);
}

// By the source's own descriptors, which outlive a plugin's.
Relation open_relation(WorldCore& world, const Store& outgoing) {
  const Annex& annex = *annex_of(&outgoing);
  return open_as(
      world,
      {&annex.data->info, {&outgoing.type->info, &annex.incoming->info}, annex.destroys_sources},
      annex.data->relation);
}

bool link(WorldHead& head, Entity source, Entity target, const RelationInfo& relation,
          void* value) {
  if (find_slot(head.state, source) == nullptr) return false;
  WorldCore& world = admit_change(head, "link");
  if (find_slot(world.state, target) == nullptr) {
    fail(ErrorKind::absent, "cannot link ", source, " to ", target, " by ", *relation.data,
         ": the target is not alive");
  }
  ++world.revision;
  const Relation links = open_relation(world, relation);
  const GateScope changing(world, gate_changing);
  links.link(world.state, source, target, value);
  world.expire_references();
  return true;
}

bool unlink(WorldHead& head, Entity source, Entity target, const RelationInfo& relation) {
  if (find_slot(head.state, source) == nullptr) return false;
  WorldCore& world = admit_change(head, "unlink");
  const Store* outgoing = find_store(world.state, *relation.heads[source_end]);
  const std::uint32_t id = find_link(annex_of(outgoing), source, target);
  if (id == 0) return false;
  ++world.revision;
  const Relation links(world.state, *outgoing);
  const GateScope changing(world, gate_changing);
  links.prepare_unlink(world.state, {&id, 1});
  links.unlink(world.state, id);
  world.expire_references();
  return true;
}

}  // namespace weft::detail
