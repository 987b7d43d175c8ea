// Segments that come straight from columns.
#include "query/rows.hpp"
#include "storage/stamps.hpp"
#include "world/feed.hpp"

namespace weft::detail {

bool writes_reported(const Pass& pass) noexcept {
  bool reported = false;
  for_each_written(pass,
                   [&](const Store& store) { reported = reported || store.reports_writes(); });
  return reported;
}

bool needs_one_thread(const Pass& pass) noexcept {
  bool watched = false;
  for_each_written(pass, [&](const Store& store) { watched = watched || store.feed != nullptr; });
  return watched && pass.signature->gathered;
}

void own_for_pass(const Pass& pass, Store& store, std::uint32_t page) {
  if (store.values.is_mine(page)) return;
  WorldCore& world = *writable_world(pass);
  world.pages_changed();
  own_page(store.values, world.family().tree, page,
           pass.retired == nullptr ? nullptr : world.retire());
}

void stamp_span(const Pass& pass, const Span& span) {
  const State& state = *pass.source.state;
  const std::uint32_t chunk = chunk_of(span.first);
  for_each_written(pass, [&](Store& store) {
    if (!store.reports_writes() || !table_has(state, store, span.first)) return;
    const auto entity = [&](std::uint32_t row) {
      return entity_in_row(state, location_in(pass, span, row));
    };
    if (store.feed != nullptr && pass.visits == nullptr) {
      store.feed->record({entities_in(state, chunk) + row_of(span.first), span.rows},
                         Change::modified);
    } else if (store.feed != nullptr) {
      for (std::uint32_t i = 0; i < span.rows; ++i) store.feed->record(entity(i), Change::modified);
    }
    if (!store.tracked) return;
    prepare_chunk_stamps(state, store);
    if (span.rows == rows_in(table_at(state, span.first), chunk)) {
      stamp_chunk(store, chunk, pass.clock);
      return;
    }
    for (std::uint32_t i = 0; i < span.rows; ++i) {
      own_row_stamp(state, store, entity(i).index());
      stamp_changed(store, entity(i).index(), chunk, pass.clock);
    }
  });
}

void fill_segment(const Pass& pass, const Span& span, Word* segment) noexcept {
  const State& state = *pass.source.state;
  const std::uint32_t chunk = chunk_of(span.first);
  const std::uint32_t row = pass.visits == nullptr ? row_of(span.first) : 0;
  segment[0].number = span.rows;
  segment[1].number = span.position;
  Store* const* store = pass.stores;
  for (const Term& term : pass.signature->terms()) {
    const Store* own = *store++;
    if (term.role > Role::random || term.slot == no_slot) continue;
    void*& column = segment[segment_head + term.slot].pointer;
    if (!term.of_row()) {
      column = entities_in(state, chunk) + row;
    } else if (own == nullptr) {
      column = nullptr;
    } else if (term.type->tag) {
      column = table_has(state, *own, span.first) ? tag_bytes : nullptr;
    } else {
      std::byte* page = values_for(pass, *own).find(chunk);
      column = page == nullptr ? nullptr : row_address(*term.type, page, row);
    }
  }
}

void SegmentFiller::study(const Pass& pass) {
  plain_ = false;
  columns_.clear();
  if (pass.visits != nullptr || pass.signature->lanes || pass.source.mode == Source::Mode::pinned) {
    return;
  }
  Store* const* store = pass.stores;
  for (const Term& term : pass.signature->terms()) {
    const Store* own = *store++;
    if (term.role > Role::random || term.slot == no_slot) continue;
    const std::size_t word = segment_head + term.slot;
    if (!term.of_row()) {
      columns_.push_back({&pass.source.state->entities, sizeof(Entity), word});
    } else if (own == nullptr) {
      columns_.push_back({&no_pages, 0, word});
    } else if (term.type->tag) {
      return;
    } else {
      columns_.push_back({&own->values, term.type->lifetime.size, word});
    }
  }
  plain_ = true;
}

void open_span(const Pass& pass, const Span& span, bool reported, Word* segment) {
  for_each_written(pass, [&](Store& store) {
    const std::uint32_t chunk = chunk_of(span.first);
    if (store.values.find(chunk) != nullptr) own_for_pass(pass, store, chunk);
  });
  if (reported) stamp_span(pass, span);
  fill_segment(pass, span, segment);
}

}  // namespace weft::detail
