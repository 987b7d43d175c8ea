// The tables, sparse sets, resources and events of a survey.
#include <algorithm>

#include "persist/survey.hpp"

namespace weft::detail {
namespace {

void list_chunks(const State& state, const Table& table, std::vector<std::uint32_t>& chunks) {
  chunks.clear();
  for (std::uint32_t chunk = table.first_chunk; chunk != none;
       chunk = state.chunks.as<const Chunk>()[chunk].next) {
    chunks.push_back(chunk);
  }
}

/// Calls `visit(page, first, kept, count)` for each page: its first row, how many of its rows both
/// sides have, and how many the second has.
template <class Rows, class Visit>
void for_each_page_of(const Rows& a, const Rows& b, const Visit& visit) {
  for (std::uint32_t page = 0, first = 0; first < b.count; ++page, first += b.per_page) {
    const std::uint32_t count = std::min(b.per_page, b.count - first);
    visit(page, first, std::min(count, a.count - std::min(a.count, first)), count);
  }
}

/// Calls `visit(first, count)` for each run of rows that `differs`.
template <class Differs, class Visit>
void for_each_differing_run(std::uint32_t rows, const Differs& differs, const Visit& visit) {
  for (std::uint32_t row = 0; row < rows; ++row) {
    const std::uint32_t first = row;
    while (row < rows && differs(row)) ++row;
    if (row != first) visit(first, row - first);
  }
}

void add_entities(std::vector<std::span<const Entity>>& spans, const Patch& ids) {
  for (const Piece& piece : ids.changed) spans.push_back(piece.entities());
  for (const Piece& piece : ids.appended) spans.push_back(piece.entities());
}

}  // namespace

OutlinedRows Survey::compare_ids(const Rows& a, const Rows& b) {
  OutlinedRows rows{b.count};
  for_each_page_of(a, b, [&](auto page, auto first, auto kept, auto count) {
    const auto* now = reinterpret_cast<const Entity*>(b.ids->at(b.number(page)));
    const auto* old = kept == 0 ? now : reinterpret_cast<const Entity*>(a.ids->at(a.number(page)));
    const auto piece = [&](std::uint32_t row, std::uint32_t length) {
      return Piece{first + row, length, reinterpret_cast<const std::byte*>(now + row)};
    };
    for_each_differing_run(
        old == now ? 0 : kept, [&](std::uint32_t row) { return old[row] != now[row]; },
        [&](std::uint32_t row, std::uint32_t length) {
          rows.ids.changed.push_back(piece(row, length));
        });
    if (kept != count) rows.ids.appended.push_back(piece(kept, count - kept));
  });
  return rows;
}

// A row with another entity counts as changed, so that its unlisted fields are not left over.
void Survey::compare_page(const Encoder& encoder, const Piece& a, const Piece& b,
                          const Entity* ids_a, const Entity* ids_b, std::vector<Piece>& changed) {
  const std::size_t size = encoder.packed_size();
  const std::byte* all_a =
      size == 0 ? nullptr : encoder.encoded(a.data, a.count, scratch_a_).data();
  const std::byte* all_b =
      size == 0 ? nullptr : encoder.encoded(b.data, b.count, scratch_b_).data();
  const auto old_value = [&](std::uint32_t row) {
    return size != 0 ? std::span(all_a + row * size, size)
                     : encoder.encoded(encoder.after(a.data, row), 1, scratch_a_);
  };
  const auto differs = [&](std::uint32_t row) {
    if (ids_a[row] != ids_b[row]) return true;
    if (size != 0) return std::memcmp(all_a + row * size, all_b + row * size, size) != 0;
    return !std::ranges::equal(old_value(row),
                               encoder.encoded(encoder.after(b.data, row), 1, scratch_b_));
  };
  for_each_differing_run(b.count, differs, [&](std::uint32_t first, std::uint32_t count) {
    changed.push_back({b.first + first, count, encoder.after(b.data, first)});
    for (std::uint32_t row = first; row < first + count; ++row) {
      note_replaced(ids_a[row].bits(), old_value(row));
    }
  });
}

Patch Survey::compare_values(Subject& subject, const Rows& a, const Rows& b) {
  Patch patch;
  if (subject.type->tag) {
    if (b.count > a.count) encoder_for(subject, true);
    return patch;
  }
  for_each_page_of(a, b, [&](auto page, auto first, auto kept, auto count) {
    const std::byte* now = subject.b->values.at(b.number(page));
    if (kept != 0) {
      const std::byte* old = subject.a->values.at(a.number(page));
      const auto* ids_a = reinterpret_cast<const Entity*>(a.ids->at(a.number(page)));
      const auto* ids_b = reinterpret_cast<const Entity*>(b.ids->at(b.number(page)));
      if (old != now || ids_a != ids_b) {
        compare_page(encoder_for(subject, true), {first, kept, old}, {first, kept, now}, ids_a,
                     ids_b, patch.changed);
      }
    }
    if (kept == count) return;
    patch.appended.push_back(
        {first + kept, count - kept, encoder_for(subject, true).after(now, kept)});
  });
  return patch;
}

bool Survey::same_types(const Table& a, const Table& b) const noexcept {
  if (a_.family == b_.family) return a.layout == b.layout;
  return std::ranges::equal(types_in(a), types_in(b), [&](const auto* old, const auto* now) {
    const Store* store = find_store(b_, info_of(*old));
    return store != nullptr && store->type == now;
  });
}

void Survey::survey_table(std::uint32_t index) {
  const Table& now = b_.tables.as<const Table>()[index];
  const bool fresh = index >= outline_.kept_tables;
  Rows a;
  const Rows b{&b_.entities, now.rows(), rows_per_chunk(now), &chunks_b_};
  list_chunks(b_, now, chunks_b_);
  if (!fresh) {
    const Table& old = a_.tables.as<const Table>()[index];
    list_chunks(a_, old, chunks_a_);
    a = {&a_.entities, old.rows(), b.per_page, &chunks_a_};
  }
  OutlinedTable table{index, compare_ids(a, b)};
  const auto reflected = [](const TypeRecord* type) { return is_reflected(info_of(*type)); };
  const bool vestigial = b.count == 0 && !std::ranges::all_of(types_in(now), reflected);
  for (const TypeRecord* type : types_in(now)) {
    Subject& subject = subject_for(info_of(*type));
    Patch values = compare_values(subject, a, b);
    if (fresh || b.count > a.count || !values.empty()) {
      subject.outline.roles |= saved_in_tables;
      subject.in_real_table = subject.in_real_table || !vestigial;
      table.columns.push_back({subject.number, std::move(values)});
    }
    add_entities(subject.restamped, table.rows.ids);
    if (!subject.b->tracked) continue;
    for_each_page_of(a, b, [&](auto page, auto /*first*/, auto kept, auto /*count*/) {
      if (kept == 0) return;
      const std::uint32_t chunk = b.number(page);
      if (a.number(page) == chunk && same_chunk_stamp(*subject.a, *subject.b, chunk)) return;
      subject.restamped.emplace_back(reinterpret_cast<const Entity*>(b_.entities.at(chunk)), kept);
    });
  }
  if (fresh || a.count != b.count || !table.rows.ids.empty() || !table.columns.empty()) {
    outline_.tables.push_back(std::move(table));
  }
}

Survey::Rows Survey::rows_of_set(const Store& store) {
  if (store.count == 0) return {};
  return {&store.owners, store.count,
          1U << page_shift(info_of(*store.type).lifetime.size, sparse_bits)};
}

void Survey::survey_set(Subject& subject) {
  const Rows a = rows_of_set(*subject.a);
  const Rows b = rows_of_set(*subject.b);
  OutlinedType& type = subject.outline;
  type.owners = compare_ids(a, b);
  type.values = compare_values(subject, a, b);
  add_entities(subject.restamped, type.owners.ids);
  if (a.count != b.count || !type.owners.ids.empty() || !type.values.empty()) {
    type.roles |= saved_sparse;
  }
}

void Survey::survey_lists(Subject& subject) {
  for (std::size_t i = 0; i < std::size(saved_lists); ++i) {
    const auto [role, member] = saved_lists[i];
    const List& a = subject.a->*member;
    const List& b = subject.b->*member;
    const bool same_own = role != saved_input || subject.a->own_input == subject.b->own_input;
    if ((a.size == 0 && b.size == 0) || (a.page == b.page && a.size == b.size && same_own))
      continue;
    const Encoder& encoder = encoder_for(subject, false);
    if (a.size != 0) {
      const std::span old = encoder.encoded(a.page, a.size, scratch_a_);
      if (a.size == b.size && same_own &&
          std::ranges::equal(old, encoder.encoded(b.page, b.size, scratch_b_))) {
        continue;
      }
      note_replaced(role, old);
    }
    subject.outline.roles |= role;
    subject.outline.lists[i] = {0, b.size, b.page};
  }
  subject.outline.own_input = subject.b->own_input;
}

}  // namespace weft::detail
