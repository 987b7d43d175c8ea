#include "runtime/pages.hpp"

#include <algorithm>

#include "runtime/changes.hpp"
#include "weft/query/cursor.hpp"

namespace weft::detail::runtime {
namespace {

Column shared_column(const Need& need, const Store* store, bool within) noexcept {
  switch (need.use) {
    case Use::read_resource:
    case Use::write_resource:
      return Column::one(store->resource.page);
    case Use::events:
      return events_of(within ? store->last_events : store->events);
    case Use::delayed_events:
      return events_of(store->last_events);
    default:
      return {};
  }
}

void* column_in(const Word* segment, const Term& term) noexcept {
  return segment[segment_head + term.slot].pointer;
}

}  // namespace

Pager::Pager(const Terms& terms, const Scope& scope, std::size_t most_rows, PageTaker& taker)
    : page_{terms, scope},
      most_rows_(most_rows),
      taker_(taker),
      gathered_(terms.signature().gathered ? most_rows * sizeof(Entity) * terms.signature().size
                                           : 0) {
  for (std::size_t i = 0; i < terms.needs().size(); ++i) {
    page_.columns[i] = shared_column(terms.needs()[i], scope.stores[i], scope.within);
  }
}

void** Pager::picks(std::size_t need) const noexcept {
  return reinterpret_cast<void**>(gathered_.get() + (need + 1) * most_rows_ * sizeof(Entity));
}

bool Pager::feed(const Word* segment, std::size_t begin, std::size_t end) {
  const Signature& signature = page_.terms.signature();
  if (!signature.per_row) return taker_.take(page_);
  end = std::min(end, static_cast<std::size_t>(segment[0].number));
  if (signature.gathered) return feed_batch(segment, begin, end);
  const std::span<const Need> needs = page_.terms.needs();
  for (; begin < end; begin += page_.rows) {
    page_.rows = std::min(most_rows_, end - begin);
    page_.entities =
        static_cast<const Entity*>(column_in(segment, signature.terms().back())) + begin;
    for (std::size_t i = 0; i < needs.size(); ++i) {
      if (!needs[i].has_column()) continue;
      const Term& term = signature.data[i];
      void* first = column_in(segment, term);
      page_.columns[i] = first == nullptr
                             ? Column{}
                             : Column{row_address(*term.type, first, term.type->tag ? 0 : begin),
                                      nullptr, page_.rows, term.in_lanes};
    }
    if (!taker_.take(page_)) return false;
  }
  page_.rows = 0;
  return true;
}

bool Pager::feed_batch(const Word* segment, std::size_t begin, std::size_t end) {
  const std::span<const Need> needs = page_.terms.needs();
  const std::span<const Term> terms = page_.terms.signature().terms();
  for (std::size_t row = begin; row < end; ++row) {
    const auto value = [&](std::size_t term) {
      return static_cast<const Batch*>(column_in(segment, terms[term]))->values[row];
    };
    bool joins = page_.rows != most_rows_;
    for (std::size_t i = 0; joins && page_.rows != 0 && i < needs.size(); ++i) {
      joins = !needs[i].has_column() || (value(i) == nullptr) == (picks(i)[0] == nullptr);
    }
    if (!joins && !flush()) return false;
    for (std::size_t i = 0; i < needs.size(); ++i) {
      if (needs[i].has_column()) picks(i)[page_.rows] = value(i);
    }
    reinterpret_cast<Entity*>(gathered_.get())[page_.rows++] =
        *static_cast<const Entity*>(value(needs.size()));
  }
  return true;
}

bool Pager::flush() {
  if (page_.rows == 0) return true;
  const std::span<const Need> needs = page_.terms.needs();
  page_.entities = reinterpret_cast<const Entity*>(gathered_.get());
  for (std::size_t i = 0; i < needs.size(); ++i) {
    if (!needs[i].has_column()) continue;
    page_.columns[i] = picks(i)[0] == nullptr ? Column{}
                                              : Column{nullptr, picks(i), page_.rows,
                                                       needs[i].view->type().in_lanes()};
  }
  const bool goes_on = taker_.take(page_);
  page_.rows = 0;
  return goes_on;
}

std::size_t rows_for(const Terms& terms, std::size_t bytes) noexcept {
  return std::clamp<std::size_t>(bytes / std::max<std::size_t>(terms.row_bytes(), 1), 1,
                                 max_page_rows);
}

void run_query(const Source& source, const Terms& terms, std::size_t most_rows, PageTaker& taker) {
  if (source.state->family == nullptr) return;
  const Signature& signature = terms.signature();
  Store* stores[max_columns];
  Word segment[segment_head + max_columns];
  Rows rows;
  const Scratch batches(signature.gathered ? signature.columns * sizeof(Batch) : 0);
  Tape tape(source.world == nullptr ? nullptr : source.world->pool);
  Cursor cursor(source, signature,
                {stores, segment, reinterpret_cast<Batch*>(batches.get()),
                 signature.gathered ? &rows : nullptr, &tape, signature.tapes},
                false);
  const Scope scope = cursor.scope(nullptr);
  Pager pager(terms, scope, most_rows, taker);
  for (;;) {
    const std::size_t count = cursor.next();
    if (count == 0) pager.flush();
    if (count == 0 || !pager.feed(segment, 0, count)) break;
  }
  cursor.finish();
}

void emit_to_tape(const Page& page, std::size_t need, const std::byte* outer) {
  const Term& term = page.terms.signature().data[need];
  const Lifetime& lifetime = term.type->lifetime;
  Tape& tape = page.scope.tapes[term.slot];
  page.terms.needs()[need].view->construct(tape.room(lifetime.size, lifetime.alignment), outer);
  tape.advance(lifetime.size);
}

}  // namespace weft::detail::runtime
