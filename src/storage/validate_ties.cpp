#include "storage/hierarchy.hpp"
#include "storage/index.hpp"
#include "storage/relation.hpp"
#include "storage/validate.hpp"

namespace weft::detail {
namespace {

bool is_live_id(const State& state, std::uint32_t id) noexcept {
  return id - 1 < state.slot_count && slot_at(state, id - 1).generation > 0;
}

/// Gives its length. `belongs(id)` is asked before a member is read.
template <class RingAt, class Belongs>
std::uint32_t check_ring(std::string_view what, std::uint32_t first, const RingAt& ring_at,
                         const Belongs& belongs) {
  std::uint32_t length = 0;
  expect(first == 0 || belongs(first), what, " starts with a stranger");
  for_each_in_ring(first, ring_at, [&](std::uint32_t id) {
    const std::uint32_t next = ring_at(id).next;
    expect(next != 0 && belongs(next) && ring_at(next).previous == id, what, " is broken");
    ++length;
  });
  return length;
}

/// Gives how many entities have a parent.
std::uint64_t check_hierarchy(const State& state) {
  if (count_pages(state.nodes) == 0) return 0;
  const auto node = [&](std::uint32_t id) { return Nodes::read(state.nodes, id); };
  std::uint64_t children = 0;
  std::uint64_t listed = 0;
  for (std::uint32_t id = 1; id <= state.slot_count; ++id) {
    expect(is_live_id(state, id) || (node(id).parent == 0 && node(id).first_child == 0),
           "dead slot ", id - 1, " is in the hierarchy");
    children += node(id).parent != 0 ? 1U : 0U;
    listed += check_ring(
        "a list of children", node(id).first_child,
        [&](std::uint32_t child) { return node(child).siblings; },
        [&](std::uint32_t child) { return is_live_id(state, child) && node(child).parent == id; });
  }
  expect(listed == children, "parents list ", listed, " of ", children, " children");
  for (std::uint32_t top = 1; top <= state.slot_count; ++top) {
    if (node(top).parent != 0) continue;
    for (std::uint32_t id = top; (id = next_in_subtree(state, top, id)) != 0;) --listed;
  }
  expect(listed == 0, "the hierarchy has a cycle");
  return children;
}

void check_relation(const State& state, const Relation& relation) {
  const TypeInfo& type = relation.data().info;
  for (const End end : both_ends) {
    const Store& heads = relation.heads(end);
    std::uint64_t listed = 0;
    for (std::uint32_t position = 0; position < heads.count; ++position) {
      const Entity entity = dense_owner(heads, position);
      const LinkHead head = find_head(&heads, entity);
      const std::uint32_t length = check_ring(
          "a list of links", head.first,
          [&](std::uint32_t id) { return relation.record(id).rings[end]; },
          [&](std::uint32_t id) {
            return id <= relation.size() && relation.record(id).ends[end] == entity;
          });
      expect(length != 0 && length == head.count, entity, " miscounts its links of ", type);
      listed += length;
    }
    expect(listed == relation.size(), "a link of ", type, " is in no list");
  }
  for (std::uint32_t id = 1; id <= relation.size(); ++id) {
    const auto [source, target] = relation.record(id).ends;
    expect(
        find_slot(state, target) != nullptr && find_link(&relation.annex(), source, target) == id,
        "a link of ", type, " from ", source, " cannot be found by its ends");
  }
}

void check_index(const State& state, const Store& store) {
  const TypeInfo& type = store.type->info;
  const auto value = [&](std::uint32_t id) {
    return is_live_id(state, id) ? find_stored(state, &store, entity_at(state, id - 1)) : nullptr;
  };
  const Annex annex = store.annex.size != 0 ? *annex_of(&store) : Annex();
  std::uint64_t listed = 0;
  std::uint32_t used = 0;
  for (std::uint32_t position = 0; position < annex.buckets.size; ++position) {
    const std::uint32_t first = bucket_at(annex.buckets, position).id;
    if (first == 0) continue;
    const std::uint32_t length = check_ring(
        "a list of equal values", first,
        [&](std::uint32_t id) { return KeyRecords::read(annex.records, id).equals; },
        [&](std::uint32_t id) {
          return value(id) != nullptr && type.key.equal(value(id), value(first));
        });
    expect(find_key(state, &store, value(first)) == first &&
               (length == 1 || type.key.index != Index::unique),
           "the index of ", type, " is wrong about ", entity_with_id(state, first));
    listed += length;
    ++used;
  }
  for (std::uint32_t id = 1; id <= state.slot_count; ++id) listed -= value(id) != nullptr ? 1U : 0U;
  expect(listed == 0 && used == annex.buckets.used, "the index of ", type, " is incomplete");
}

}  // namespace

void validate_ties(const State& state) {
  std::uint64_t ties = check_hierarchy(state);
  for (const Store* store : stores_of(state)) {
    if (store == nullptr) continue;
    if (store->annex.mine) {
      const Annex& annex = *annex_of(store);
      for (const PageMap& map : {annex.buckets.pages, annex.records, annex.values})
        count_pages(map);
    }
    if (store->type->info.indexed()) check_index(state, *store);
    if (!Relation::has_links(store)) continue;
    const Relation relation(state, *store);
    check_relation(state, relation);
    ties += relation.size();
  }
  expect(ties == state.ties, "there are ", ties, " parents and links, but the count is ",
         state.ties);
}

}  // namespace weft::detail
