// Changing paged arrays and the rings in them. `ring_at(id)` gives a member's `Ring&`.
#pragma once

#include <cstdint>

#include "storage/family.hpp"
#include "weft/storage/ties.hpp"

namespace weft::detail {

/// Holds alone the page of a record, making it if need be.
template <class Record, std::uint32_t Bits>
WEFT_INLINE Record& own_record(Paged<Record, Bits> /*array*/, const Family& family, PageMap& map,
                               std::uint32_t id) {
  if (!map.is_mine((id - 1) >> Bits)) [[unlikely]] {
    own_zeroed_page(map, family.tree, (id - 1) >> Bits, family.number_element,
                    sizeof(Record) / sizeof(std::uint32_t) << Bits);
  }
  return Paged<Record, Bits>::at(map, id);
}

/// With a `ring_at` that holds pages alone, this readies a member to be removed, or the first one
/// to have another appended.
template <class RingAt>
void touch_neighbours(std::uint32_t id, const RingAt& ring_at) {
  if (id == 0) return;
  const Ring ring = ring_at(id);
  ring_at(ring.next);
  ring_at(ring.previous);
}

template <class RingAt>
void ring_append(std::uint32_t& first, std::uint32_t id, const RingAt& ring_at) noexcept {
  if (first == 0) {
    ring_at(first = id) = {id, id};
    return;
  }
  const std::uint32_t last = std::exchange(ring_at(first).previous, id);
  ring_at(last).next = id;
  ring_at(id) = {first, last};
}

template <class RingAt>
void ring_remove(std::uint32_t& first, std::uint32_t id, const RingAt& ring_at) noexcept {
  const Ring ring = ring_at(id);
  ring_at(ring.next).previous = ring.previous;
  ring_at(ring.previous).next = ring.next;
  ring_at(id) = {};
  if (first == id) first = ring.next == id ? 0 : ring.next;
}

/// For a member whose record has been copied from `from` to `to`.
template <class RingAt>
void ring_renumber(std::uint32_t& first, std::uint32_t from, std::uint32_t to,
                   const RingAt& ring_at) noexcept {
  const Ring ring = ring_at(to).next == from ? Ring{to, to} : ring_at(to);
  ring_at(ring.next).previous = ring_at(ring.previous).next = to;
  if (first == from) first = to;
}

/// Calls `visit(id)` for each member, in order.
template <class RingAt, class Visit>
void for_each_in_ring(std::uint32_t first, const RingAt& ring_at, const Visit& visit) {
  for (std::uint32_t id = first; id != 0; id = ring_at(id).next == first ? 0 : ring_at(id).next) {
    visit(id);
  }
}

}  // namespace weft::detail
