#include "storage/relation.hpp"

namespace weft::detail {
namespace {

std::uint32_t hash_ends(Entity source, Entity target) noexcept {
  return static_cast<std::uint32_t>(mix(std::uint64_t{source.index()} << 32 | target.index()));
}

Bucket bucket_for(const LinkRecord& link, std::uint32_t id) noexcept {
  return {hash_ends(link.ends[source_end], link.ends[target_end]), id};
}

auto owned_rings(const Family& family, Annex& annex, End end) noexcept {
  return [&family, &annex, end](std::uint32_t id) -> Ring& {
    return own_record(LinkRecords{}, family, annex.records, id).rings[end];
  };
}

auto rings_in(const Annex& annex, End end) noexcept {
  return [&annex, end](std::uint32_t id) -> Ring& {
    return LinkRecords::at(annex.records, id).rings[end];
  };
}

}  // namespace

std::uint32_t find_link(const Annex* annex, Entity source, Entity target) noexcept {
  if (annex == nullptr) return 0;
  const Bucket* found =
      find_bucket(annex->buckets, hash_ends(source, target), [&](std::uint32_t id) {
        const LinkRecord& link = LinkRecords::at(annex->records, id);
        return link.ends[source_end] == source && link.ends[target_end] == target;
      });
  return found == nullptr ? 0 : found->id;
}

LinkHead& Relation::head(End end, Entity entity) const noexcept {
  const Store& store = *heads_[end];
  return *reinterpret_cast<LinkHead*>(
      dense_value(store, store.values, sparse_position(store, entity.index()) - 1));
}

std::uint32_t Relation::value_page(std::uint32_t id) const noexcept {
  return (id - 1) >> page_shift(data().element.size, LinkRecords::bits);
}

void Relation::own_head(const Family& family, End end, Entity entity) const {
  Store& store = *heads_[end];
  own_page(store.values, family.tree,
           dense_page(store, sparse_position(store, entity.index()) - 1));
}

void Relation::own_link(const Family& family, std::uint32_t id) const {
  Annex& annex = owned();
  for (const End end : both_ends) {
    touch_neighbours(id, owned_rings(family, annex, end));
    own_head(family, end, record(id).ends[end]);
  }
  own_buckets(family, annex.buckets, bucket_for(record(id), id).hash);
  if (!data().info.tag) own_page(annex.values, family.tree, value_page(id));
}

void Relation::prepare_link(const Family& family, const LinkRecord& fresh) const {
  Annex& annex = owned();
  const std::uint32_t id = size() + 1;
  reserve_bucket(family, annex.buckets);
  own_buckets(family, annex.buckets, bucket_for(fresh, id).hash);
  own_record(LinkRecords{}, family, annex.records, id);
  if (!data().info.tag && !annex.values.is_mine(value_page(id))) {
    size_page(annex.values, family.tree, value_page(id), data().element,
              1U << page_shift(data().element.size, LinkRecords::bits));
  }
  for (const End end : both_ends) {
    if (const std::uint32_t first = find_head(heads_[end], fresh.ends[end]).first) {
      own_head(family, end, fresh.ends[end]);
      touch_neighbours(first, owned_rings(family, annex, end));
    } else {
      prepare_sparse_insert(family, *heads_[end], fresh.ends[end], nullptr);
    }
  }
}

void Relation::link(State& state, Entity source, Entity target, void* given) const {
  const Family& family = *state.family;
  Annex& annex = own_annex(family, *heads_[source_end]);
  const Element& element = data().element;
  if (const std::uint32_t id = find_link(&annex, source, target)) {
    if (data().info.tag) return;
    own_page(annex.values, family.tree, value_page(id));
    destroy_at(element, value(id));
    move_into(element, value(id), given);
    return;
  }
  const LinkRecord fresh{{source, target}, {}, annex.next_serial};
  prepare_link(family, fresh);

  const std::uint32_t id = size() + 1;
  record(id) = fresh;
  insert_bucket(annex.buckets, bucket_for(fresh, id));
  for (const End end : both_ends) {
    LinkHead empty{};
    if (!in_sparse_set(*heads_[end], fresh.ends[end])) {
      sparse_insert(*heads_[end], fresh.ends[end], &empty);
    }
    LinkHead& list = head(end, fresh.ends[end]);
    ring_append(list.first, id, rings_in(annex, end));
    ++list.count;
  }
  ++annex.next_serial;
  ++state.ties;
  if (data().info.tag) return;
  move_into(element, value(id), given);
  if (!element.trivial()) ++header_of(annex.values.at(value_page(id))).count;
}

void Relation::prepare_unlink(const State& state, std::span<const std::uint32_t> ids) const {
  if (ids.empty()) return;
  const Family& family = *state.family;
  own_annex(family, *heads_[source_end]);
  std::uint32_t kept = size();
  for (const std::uint32_t id : ids) {
    own_link(family, id);
    if (kept != 0) own_link(family, kept--);
  }
  for (const End end : both_ends) {
    std::uint32_t erased = 0;
    for (const std::uint32_t id : ids) {
      prepare_sparse_erase(family, *heads_[end], record(id).ends[end], erased);
    }
  }
}

void Relation::unlink(State& state, std::uint32_t id) const noexcept {
  Annex& annex = owned();
  const std::uint32_t last = size();
  LinkRecord& hole = record(id);
  erase_bucket(annex.buckets, bucket_for(hole, id));
  for (const End end : both_ends) {
    LinkHead& list = head(end, hole.ends[end]);
    ring_remove(list.first, id, rings_in(annex, end));
    if (--list.count == 0) sparse_erase(*heads_[end], hole.ends[end]);
  }
  if (id != last) {
    hole = record(last);
    find_bucket(annex.buckets, bucket_for(hole, last))->id = id;
    for (const End end : both_ends) {
      ring_renumber(head(end, hole.ends[end]).first, last, id, rings_in(annex, end));
    }
  }
  record(last) = {};
  --state.ties;
  if (data().info.tag) return;
  const Element& element = data().element;
  destroy_at(element, value(id));
  if (id != last) {
    move_into(element, value(id), value(last));
    destroy_at(element, value(last));
  }
  if (!element.trivial()) --header_of(annex.values.at(value_page(last))).count;
}

}  // namespace weft::detail
