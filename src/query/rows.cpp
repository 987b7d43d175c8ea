// Segments whose rows are gathered one by one.
#include "query/rows.hpp"

#include <algorithm>
#include <numeric>

#include "storage/sparse.hpp"
#include "storage/stamps.hpp"
#include "world/feed.hpp"

namespace weft::detail {
namespace {

bool is_change_filter(const Term& term) noexcept {
  return term.role == Role::added || term.role == Role::changed;
}

template <class Test>
void keep_if(Rows& rows, Test&& test) noexcept {
  std::uint32_t kept = 0;
  for (std::uint32_t i = 0, count = rows.count; i < count; ++i) {
    const Entity* entity = rows.entities[i];
    const Location location = rows.locations[i];
    rows.entities[kept] = entity;
    rows.locations[kept] = location;
    kept += test(*entity, location) ? 1U : 0U;
  }
  rows.count = kept;
}

void keep_changes(const Pass& pass, const Term& term, const Store& store, Rows& rows) noexcept {
  if (pass.seen == nullptr && pass.since == 0) return;
  keep_if(rows, [&](Entity entity, Location location) {
    const std::uint32_t index = entity.index();
    const RowStamp* seen = pass.seen == nullptr ? nullptr : find_row_stamp(*pass.seen, index);
    const std::uint64_t since = seen != nullptr ? seen->changed : pass.since;
    return since == 0 ||
           (term.role == Role::added ? added_at(store, index)
                                     : changed_at(store, index, chunk_of(location))) > since;
  });
}

/// Whether the rows are consecutive within one page of `1 << shift`.
bool is_run(const Rows& rows, std::uint32_t shift) noexcept {
  const Location first = rows.locations[0];
  const Location last = rows.locations[rows.count - 1];
  // Rows of one page come in ascending order, and never with another page's between them.
  return last - first + 1 == rows.count && first >> shift == last >> shift;
}

void fill_run(std::byte* first, std::size_t size, std::uint32_t count, void** values) noexcept {
  for (std::size_t i = 0; i < count; ++i, first += size) values[i] = first;
}

void fill_from_table(const Pass& pass, const Term& term, Store& store, const Rows& rows,
                     void** values) {
  const PageMap& pages = values_for(pass, store);
  const std::size_t size = store.type->element.size;
  const bool tag = store.type->info.tag;
  for (std::uint32_t i = 0, count = rows.count; i < count;) {
    const std::uint32_t chunk = chunk_of(rows.locations[i]);
    std::byte* page = nullptr;
    if (tag) {
      page = table_has(*pass.source.state, store, rows.locations[i]) ? tag_bytes : nullptr;
    } else if (pages.find(chunk) != nullptr) {
      if (term.writes()) own_for_pass(pass, store, chunk);
      page = pages.at(chunk);
    }
    const std::size_t stride = tag || page == nullptr ? 0 : size;
    for (; term.in_lanes && page != nullptr && i < count && chunk_of(rows.locations[i]) == chunk;
         ++i) {
      values[i] = lane_address(page, row_of(rows.locations[i]), size);
    }
    if (i == 0 && pass.visits == nullptr && is_run(rows, row_bits)) {
      fill_run(page + row_of(rows.locations[0]) * stride, stride, count, values);
      return;
    }
    for (; i < count && chunk_of(rows.locations[i]) == chunk; ++i) {
      values[i] = page + row_of(rows.locations[i]) * stride;
    }
  }
}

void fill_from_set(const Pass& pass, const Term& term, Store& store, const Rows& rows,
                   void** values) {
  const PageMap& pages = values_for(pass, store);
  const TypeRecord& type = *store.type;
  const std::size_t size = type.info.tag ? 0 : type.element.size;
  const std::uint32_t shift = type.dense_shift;
  const bool tag = type.info.tag;
  const bool boxed = !type.versioned();
  const std::uint32_t count = rows.count;
  const std::uint32_t mask = (1U << shift) - 1;
  if (&store == pass.driver && !tag && !boxed && is_run(rows, shift)) {
    const std::uint32_t first = rows.locations[0];
    if (term.writes()) own_for_pass(pass, store, first >> shift);
    fill_run(pages.at(first >> shift) + (first & mask) * size, size, count, values);
    return;
  }
  const PageMap positions = store.positions;
  std::uint32_t number = none;
  std::byte* page = tag_bytes;
  for (std::uint32_t i = 0; i < count; ++i) {
    std::uint32_t position = position_in(positions, rows.entities[i]->index());
    if (position-- == 0) {
      values[i] = nullptr;
      continue;
    }
    if (position >> shift != number) [[unlikely]] {
      number = position >> shift;
      if (!tag && term.writes()) own_for_pass(pass, store, number);
      if (!tag) page = pages.at(number);
    }
    values[i] = page + (position & mask) * size;
  }
  for (std::uint32_t i = 0; boxed && i < count; ++i) {
    if (values[i] != nullptr) values[i] = *static_cast<void**>(values[i]);
  }
}

void report_row(const Pass& pass, Store& store, const Rows& rows, std::uint32_t row) noexcept {
  const Entity entity = *rows.entities[row];
  if (store.tracked)
    stamp_changed(store, entity.index(), chunk_of(rows.locations[row]), pass.clock);
  if (store.feed != nullptr) store.feed->record(entity, Change::modified);
}

}  // namespace

bool is_untouched(const Pass& pass, const Span& span) noexcept {
  if (pass.since == 0 || pass.seen != nullptr) return false;
  for (std::uint32_t i = 0; i < pass.signature->size; ++i) {
    if (is_change_filter(pass.signature->data[i]) &&
        latest_in(*pass.stores[i], chunk_of(span.first)) <= pass.since) {
      return true;
    }
  }
  return false;
}

void add_candidates(const Pass& pass, Span& span, Rows& rows, std::uint32_t limit) noexcept {
  const Span front = take_front(span, limit - rows.count);
  const std::uint32_t start = rows.count;
  if (start == 0) rows.position = front.position >> block_bits << block_bits;
  rows.count += front.rows;
  if (pass.visits != nullptr) {
    for (std::uint32_t i = 0; i < front.rows; ++i) {
      const Location location = rows.locations[start + i] = location_in(pass, front, i);
      rows.entities[start + i] =
          entities_in(*pass.source.state, chunk_of(location)) + row_of(location);
    }
    return;
  }
  // A pass with a driver has no table term, and so no use for locations.
  const Entity* entities =
      pass.driver != nullptr
          ? &dense_owner(*pass.driver, front.first)
          : entities_in(*pass.source.state, chunk_of(front.first)) + row_of(front.first);
  const Entity** listed = rows.entities + start;
  for (std::size_t i = 0; i < front.rows; ++i) listed[i] = entities + i;
  std::iota(rows.locations + start, rows.locations + start + front.rows, front.first);
}

void keep_matches(const Pass& pass, Rows& rows) noexcept {
  const State& state = *pass.source.state;
  if (pass.driver != nullptr && pass.signature->hidden_by(state.hidden) != 0) {
    keep_if(rows, [&](Entity entity, Location /*position*/) {
      const Table& table = table_at(state, slot_at(state, entity.index()).location);
      return pass.signature->hidden_by(table.layout->hidden) == 0;
    });
  }
  const std::span<const Term> terms = pass.signature->terms();
  for (std::size_t i = 0; i < terms.size() && rows.count != 0; ++i) {
    const Term& term = terms[i];
    const Store* store = pass.stores[i];
    if (term.role == Role::any_of) {
      const std::size_t first = i;
      while (!ends_parameter(terms, i)) ++i;
      keep_if(rows, [&](Entity entity, Location /*location*/) {
        return std::any_of(pass.stores + first, pass.stores + i + 1, [&](const Store* option) {
          return has_component(state, option, entity);
        });
      });
      continue;
    }
    const bool decides = term.demands() || term.role == Role::excluded;
    if (!decides || store == nullptr) continue;
    const bool settled = term.storage == Storage::table ||
                         (term.demands() ? store == pass.driver : store->count == 0);
    if (!settled) {
      keep_if(rows, [positions = store->positions, wanted = term.demands()](Entity entity,
                                                                            Location /*location*/) {
        return (position_in(positions, entity.index()) != 0) == wanted;
      });
    }
    if (is_change_filter(term)) keep_changes(pass, term, *store, rows);
  }
}

void fill_batches(const Pass& pass, const Rows& rows, Batch* batches, Word* segment) {
  segment[0].number = rows.count;
  segment[1].number = rows.position;
  Store* const* next_store = pass.stores;
  for (const Term& term : pass.signature->terms()) {
    Store* store = *next_store++;
    if (term.role > Role::random || term.slot == no_slot) continue;
    Batch& batch = batches[term.slot];
    segment[segment_head + term.slot].pointer = &batch;
    if (!term.of_row()) {
      for (std::uint32_t i = 0; i < rows.count; ++i)
        batch.values[i] = const_cast<Entity*>(rows.entities[i]);
    } else if (store == nullptr) {
      std::fill_n(batch.values, rows.count, nullptr);
    } else if (term.storage == Storage::table) {
      fill_from_table(pass, term, *store, rows, batch.values);
    } else {
      fill_from_set(pass, term, *store, rows, batch.values);
    }
    if (term.access == Touch::on_demand) std::fill_n(batch.written, batch_rows, false);
    if (!term.writes() || store == nullptr || !store->reports_writes()) continue;
    for (std::uint32_t i = 0; i < rows.count; ++i) {
      if (batch.values[i] == nullptr) continue;
      if (store->tracked) prepare_stamp(*pass.source.state, *store, rows.entities[i]->index());
      if (term.access == Touch::write) report_row(pass, *store, rows, i);
    }
  }
}

void stamp_written(const Pass& pass, const Rows& rows, const Batch* batches) noexcept {
  Store* const* next_store = pass.stores;
  for (const Term& term : pass.signature->terms()) {
    Store* store = *next_store++;
    if (term.access != Touch::on_demand || store == nullptr || !store->reports_writes()) continue;
    for (std::uint32_t i = 0; i < rows.count; ++i) {
      if (batches[term.slot].written[i]) report_row(pass, *store, rows, i);
    }
  }
}

}  // namespace weft::detail
