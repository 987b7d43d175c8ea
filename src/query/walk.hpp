// The rows that a pass may match, in its order, as spans.
//
// A pass that demands a table component goes by tables and rows; if it also demands a rare sparse
// one, it visits just that set's members, sorted into the same order. A pass that demands only
// sparse components follows the smallest of their sets. A pass with `Parent` takes the rows of the
// first kind in the order of a `Descent`.
#pragma once

#include <cstdint>

#include "query/pass.hpp"

namespace weft::detail {

/// Also sets the pass's driver.
void begin_walk(Pass& pass, Walk& walk);
void end_walk(const Pass& pass, Walk& walk) noexcept;

/// Gives a span with no rows at the end.
Span next_span(const Pass& pass, Walk& walk) noexcept;

/// Splits off up to `rows` from the front.
inline Span take_front(Span& span, std::uint32_t rows) noexcept {
  const Span front{span.first, rows < span.rows ? rows : span.rows, span.position};
  span = {span.first + front.rows, span.rows - front.rows, span.position + front.rows};
  return front;
}

/// Of a span's row, or in a driver its position.
inline Location location_in(const Pass& pass, const Span& span, std::uint32_t row) noexcept {
  if (pass.visits == nullptr) return span.first + row;
  return locate(chunk_of(span.first), pass.visits[span.position + row].row);
}

inline std::uint64_t position_at(const State& state, Location location) noexcept {
  const Chunk& chunk = chunk_at(state, chunk_of(location));
  return std::uint64_t{chunk.table} << 32 | (chunk.first_row + row_of(location));
}

}  // namespace weft::detail
