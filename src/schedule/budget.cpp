#include "schedule/budget.hpp"

#include <algorithm>

#include "storage/sparse.hpp"
#include "storage/stamps.hpp"

namespace weft::detail {
namespace {

/// Takes up to `wanted` matches from the front of the span, and gives how many.
std::size_t take_matches(const Pass& pass, Span& span, std::size_t wanted, Vector<Span>& spans) {
  const auto most = static_cast<std::uint32_t>(std::min<std::size_t>(wanted, max_page_rows));
  if (!pass.signature->gathered) return spans.emplace_back(take_front(span, most)).rows;
  const Span whole = span;
  Rows rows;
  add_candidates(pass, span, rows, std::min(most, batch_rows));
  keep_matches(pass, rows);
  Span rest = whole;
  for (const Location location : std::span(rows.locations, rows.count)) {
    while (location_in(pass, rest, 0) != location) take_front(rest, 1);
    spans.push_back(take_front(rest, 1));
  }
  return rows.count;
}

/// Gives where to go on, or 0 if the last row was reached.
std::uint64_t choose_from(Pass& pass, std::uint64_t start, std::size_t wanted,
                          Vector<Span>& spans) {
  Walk walk;
  const Finally end([&] { end_walk(pass, walk); });
  begin_walk(pass, walk);
  for (Span span; (span = next_span(pass, walk)).rows != 0;) {
    if (span.position + span.rows <= start) continue;
    if (span.position < start) take_front(span, static_cast<std::uint32_t>(start - span.position));
    while (span.rows != 0) {
      if (wanted == 0) return span.position;
      wanted -= take_matches(pass, span, wanted, spans);
    }
  }
  return 0;
}

}  // namespace

void choose_rows(Pass& pass, std::size_t budget, SystemRecord& record, Vector<Span>& spans) {
  spans.clear();
  const std::uint64_t start = record.next_row;
  record.next_row = choose_from(pass, start, budget, spans);
  // The last tick's rows turned out to be the last that match.
  if (spans.empty() && start != 0) record.next_row = choose_from(pass, 0, budget, spans);
}

void mark_seen(const Pass& pass, Store& system, const Vector<Span>& spans) {
  const State& state = *pass.source.state;
  for (const Span& span : spans) {
    const Entity entity = pass.driver != nullptr ? dense_owner(*pass.driver, span.first)
                                                 : entity_in_row(state, location_in(pass, span, 0));
    own_row_stamp(state, system, entity.index()).changed = pass.clock;
  }
}

}  // namespace weft::detail
