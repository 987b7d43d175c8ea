// From spans to segments: straight from columns, or gathered row by row.
#pragma once

#include <cstdint>

#include "query/walk.hpp"
#include "weft/query/world_terms.hpp"

namespace weft::detail {

/// Calls `visit` with the store of each component that the pass writes.
template <class Visit>
void for_each_written(const Pass& pass, Visit&& visit) {
  if (!pass.signature->writes_components) return;
  for (std::uint32_t i = 0; i < pass.signature->size; ++i) {
    const Term& term = pass.signature->data[i];
    if (term.of_row() && term.writes() && pass.stores[i] != nullptr) visit(*pass.stores[i]);
  }
}

inline const PageMap& values_for(const Pass& pass, const Store& store) noexcept {
  return pass.source.mode == Source::Mode::pinned ? values_at_start(store) : store.values;
}

/// Whether change stamps or a feed must learn of its writes.
bool writes_reported(const Pass& pass) noexcept;

/// Rows that are picked one by one reach a feed in order only from a single task.
bool needs_one_thread(const Pass& pass) noexcept;

/// Holds alone a page that a pass writes. Only for the calling thread.
void own_for_pass(const Pass& pass, Store& store, std::uint32_t page);

/// For a pass that is not gathered: counts the span's rows as written.
void stamp_span(const Pass& pass, const Span& span);

/// For a pass that is not gathered, once the pages that it writes are held alone.
void fill_segment(const Pass& pass, const Span& span, Word* segment) noexcept;

/// `fill_segment` for many spans of one pass, with its terms looked at once.
class SegmentFiller {
 public:
  explicit SegmentFiller(Pool& pool) : columns_(&pool) {}

  /// Again whenever the pass may have other stores or visits.
  void study(const Pass& pass);

  WEFT_INLINE void fill(const Pass& pass, const Span& span, Word* segment) const noexcept {
    if (!plain_) {
      fill_segment(pass, span, segment);
      return;
    }
    segment[0].number = span.rows;
    segment[1].number = span.position;
    for (const Column& column : columns_) {
      std::byte* page = column.pages->find(chunk_of(span.first));
      segment[column.word].pointer =
          page == nullptr ? nullptr : page + row_of(span.first) * column.size;
    }
  }

 private:
  struct Column {
    const PageMap* pages;
    std::size_t size;
    std::size_t word;
  };

  Vector<Column> columns_;
  bool plain_ = false;  ///< Each column is an array in a page.
};

/// For the calling thread: holds alone what the pass writes, stamps the span and fills the segment.
void open_span(const Pass& pass, const Span& span, bool reported, Word* segment);

/// Whether a change filter rules out the whole span.
bool is_untouched(const Pass& pass, const Span& span) noexcept;

/// Moves rows from the front of the span into the batch, up to `limit` in all.
void add_candidates(const Pass& pass, Span& span, Rows& rows, std::uint32_t limit) noexcept;

/// Drops the rows that do not match.
void keep_matches(const Pass& pass, Rows& rows) noexcept;

/// Finds the rows' values, and counts as written those that are handed out mutable.
void fill_batches(const Pass& pass, const Rows& rows, Batch* batches, Word* segment);

/// Counts as written what the rows' `Mut`s wrote.
void stamp_written(const Pass& pass, const Rows& rows, const Batch* batches) noexcept;

/// Calls `visit(rows)` for each batch of matches.
template <class Visit>
void for_each_batch(Pass& pass, Visit&& visit) {
  Walk walk;
  const Finally end([&] { end_walk(pass, walk); });
  begin_walk(pass, walk);
  Rows rows;
  for (Span span; (span = next_span(pass, walk)).rows != 0;) {
    while (span.rows != 0) {
      rows.count = 0;
      add_candidates(pass, span, rows, batch_rows);
      keep_matches(pass, rows);
      visit(rows);
    }
  }
}

}  // namespace weft::detail
