// The data model of what ties entities to each other: the hierarchy, links and value indexes.
//
// All three are rings threaded through paged arrays, so none of them splits a table. An id is a
// position plus one, which makes a page of zeros, or an absent one, mean "nothing".
#pragma once

#include <cstddef>
#include <cstdint>

#include "weft/storage/state.hpp"

namespace weft::detail {

/// A place in a circular list. The first member's `previous` is the last.
struct Ring {
  std::uint32_t next;
  std::uint32_t previous;
};

/// Finds the records of a paged array by id.
template <class Record, std::uint32_t Bits>
struct Paged {
  static constexpr std::uint32_t bits = Bits;

  /// Its page must exist.
  WEFT_INLINE static Record& at(const PageMap& map, std::uint32_t id) noexcept {
    return reinterpret_cast<Record*>(map.at((id - 1) >> Bits))[(id - 1) & ((1U << Bits) - 1)];
  }
  WEFT_INLINE static Record read(const PageMap& map, std::uint32_t id) noexcept {
    return map.find((id - 1) >> Bits) == nullptr ? Record{} : at(map, id);
  }
};

/// Its ids are those of slots.
struct Node {
  std::uint32_t parent;
  std::uint32_t first_child;
  Ring siblings;
};
using Nodes = Paged<Node, 10>;

constexpr std::uint32_t slot_id(Entity entity) noexcept { return entity.index() + 1; }

/// Null for 0.
WEFT_INLINE Entity entity_with_id(const State& state, std::uint32_t id) noexcept {
  return id == 0 ? Entity() : entity_at(state, id - 1);
}

/// All zeros unless the entity is alive.
WEFT_INLINE Node find_node(const State& state, Entity entity) noexcept {
  return find_slot(state, entity) == nullptr ? Node{} : Nodes::read(state.nodes, slot_id(entity));
}

/// For an entity that is alive. `none` if it has no parent.
WEFT_INLINE Location parent_location(const State& state, Entity entity) noexcept {
  const std::uint32_t parent = Nodes::read(state.nodes, slot_id(entity)).parent;
  return parent == 0 ? none : slot_at(state, parent - 1).location;
}

/// The id of the sibling after a node, or 0.
WEFT_INLINE std::uint32_t sibling_after(const PageMap& nodes, const Node& node) noexcept {
  const bool last =
      node.parent == 0 || Nodes::at(nodes, node.parent).first_child == node.siblings.next;
  return last ? 0 : node.siblings.next;
}

/// An open-addressed hash table of ids.
struct Buckets {
  PageMap pages;
  std::uint32_t size = 0;
  std::uint32_t used = 0;
};

/// Which end of a link.
enum End : std::uint8_t { source_end, target_end };

struct LinkRecord {
  Entity ends[2];
  Ring rings[2];         ///< Among the links with the same source, and the same target.
  std::uint64_t serial;  ///< Every ring is in this order.
};
using LinkRecords = Paged<LinkRecord, 8>;

/// The value of a sparse component that the library gives to each end of a relation's links.
struct LinkHead {
  std::uint32_t first;
  std::uint32_t count;
};
template <class R>
struct SourceHead : LinkHead {};
template <class R>
struct TargetHead : LinkHead {};

template <class R>
inline constexpr Duty duty_of<SourceHead<R>> = duty_outgoing;
template <class R>
inline constexpr Duty duty_of<TargetHead<R>> = duty_incoming;

/// What few types need, in a page of its own that is shared and copied like any other.
///
/// For an indexed component, `buckets` has one entity of each value, and `records` has a ring of
/// the others by slot. For a `SourceHead<R>`, `records` and `values` have the links with no gaps,
/// and `buckets` finds one by its ends.
struct Annex {
  Buckets buckets;
  PageMap records;
  PageMap values;
  std::uint64_t next_serial = 0;
  const TypeRecord* data = nullptr;
  const TypeRecord* incoming = nullptr;
  bool destroys_sources = false;
};

/// Null if there is none.
WEFT_INLINE const Annex* annex_of(const Store* store) noexcept {
  return store == nullptr ? nullptr : store->annex.as<const Annex>();
}

struct RelationInfo {
  const TypeInfo* data;
  const TypeInfo* heads[2];
  bool destroys_sources;
};

template <class R>
constexpr RelationInfo describe_relation() noexcept {
  static_assert(type_info<R>.copyable,
                "weft: a relation's data is shared with snapshots, so it must be copyable and "
                "versioned");
  RelationInfo info{&type_info<R>, {&type_info<SourceHead<R>>, &type_info<TargetHead<R>>}, false};
  if constexpr (requires { Traits<R>::on_target_death; }) {
    info.destroys_sources = Traits<R>::on_target_death == TargetDeath::destroy_source;
  }
  return info;
}

template <class R>
inline constexpr RelationInfo relation_info = describe_relation<R>();

/// The data of a link, which has this size and is no tag.
WEFT_INLINE std::byte* link_value(const Annex& annex, std::uint32_t id, std::size_t size) noexcept {
  const std::uint32_t shift = page_shift(size, LinkRecords::bits);
  return annex.values.at((id - 1) >> shift) + ((id - 1) & ((1U << shift) - 1)) * size;
}

/// The link's id, or 0. `annex` may be null.
WEFT_PURE std::uint32_t find_link(const Annex* annex, Entity source, Entity target) noexcept;

}  // namespace weft::detail

template <class R>
struct weft::Traits<weft::detail::SourceHead<R>> {
  static constexpr auto storage = Storage::sparse;
};
template <class R>
struct weft::Traits<weft::detail::TargetHead<R>> {
  static constexpr auto storage = Storage::sparse;
};
