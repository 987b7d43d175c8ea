// Running a sweep's tasks, on any thread.
#include <algorithm>

#include "query/sweep.hpp"

namespace weft::detail {
namespace {

constexpr std::size_t cache_line = 64;

/// For a term that has a column.
std::size_t row_size(const Term& term) noexcept {
  if (!term.of_row()) return sizeof(Entity);
  return term.type->tag ? 0 : term.type->lifetime.size;
}

}  // namespace

void Sweep::resolve(Group& group) {
  const std::span<const Piece> pieces(pieces_.data() + group.first_piece,
                                      group.end_piece - group.first_piece);
  // Every page is copied before any pointer is taken, as one step may read what a later writes.
  for (const auto& [store, pass, steps] : written_) {
    for (const Piece& piece : pieces) {
      const std::uint32_t chunk = chunk_of(piece.span.first);
      if ((piece.steps & steps) != 0 && store->values.find(chunk) != nullptr &&
          own_below_path(store->values, chunk, pass->retired)) {
        store_relaxed(replaced_pages_, true);
      }
    }
  }
  Word* segments[max_steps];
  for (const Call& call : calls_of(group)) segments[call.step] = words_.data() + call.first_word;
  for (const Piece& piece : pieces) {
    for_each_step(piece.steps & active_, [&](std::uint32_t step) {
      const Step& own = *steps_[step];
      own.filler.fill(own.pass, piece.span, segments[step]);
      segments[step] += segment_head + own.pass.signature->columns;
    });
  }
  if (prefetches(group)) list_columns(group);
  group.resolved = true;
}

bool Sweep::runs_in_strips(const Group& group) const noexcept {
  return group.longest > strip_rows && group.end_call - group.first_call > 1 && in_strips;
}

void Sweep::list_columns(Group& group) noexcept {
  Column* first = columns_.data() + group.first_column;
  Column* end = first;
  for (const Call& call : calls_of(group)) {
    if ((active_ & bit(call.step)) == 0) continue;
    for (const Term& term : steps_[call.step]->pass.signature->terms()) {
      if (term.role > Role::random || term.slot == no_slot || row_size(term) == 0) continue;
      const auto* start =
          static_cast<const std::byte*>(words_[call.first_word + segment_head + term.slot].pointer);
      const std::size_t size = row_size(term);
      // A system may touch only a little of a large component.
      if (start != nullptr && size <= cache_line &&
          std::ranges::find(first, end, start, &Column::first) == end)
        *end++ = {start, size};
    }
  }
  group.end_column = static_cast<std::uint32_t>(end - columns_.data());
}

void Sweep::list_rows(Group& group) noexcept {
  for (const Call& call : calls_of(group)) {
    if (call.listed_rows == 0 || (active_ & bit(call.step)) == 0) continue;
    const Signature& signature = *steps_[call.step]->pass.signature;
    for (const Term& term : signature.terms()) {
      if (term.role > Role::random || term.slot == no_slot) continue;
      const Word* segment = &words_[call.first_word];
      std::size_t word = call.first_row + segment_head + term.slot;
      for (std::uint32_t i = 0; i < call.segments;
           ++i, segment += segment_head + signature.columns) {
        auto* first = static_cast<std::byte*>(segment[segment_head + term.slot].pointer);
        const std::size_t size = first == nullptr ? 0 : row_size(term);
        for (std::size_t row = 0; row < segment[0].number; ++row, word += signature.columns) {
          words_[word].pointer = term.in_lanes && first != nullptr ? lane_address(first, row, size)
                                                                   : first + row * size;
        }
      }
    }
  }
  group.listed = true;
}

WEFT_INLINE void Sweep::prefetch(const Group& group, std::size_t begin,
                                 std::size_t end) const noexcept {
  for (std::uint32_t i = group.first_column; i < group.end_column; ++i) {
    const Column column = columns_[i];
    for (std::size_t offset = (begin * column.size + cache_line - 1) & ~(cache_line - 1);
         offset < end * column.size; offset += cache_line) {
      WEFT_PREFETCH_STREAM(column.first + offset);
    }
  }
}

WEFT_INLINE void Sweep::call(const Call& call, std::size_t task, std::size_t begin,
                             std::size_t end) const {
  Step& step = *steps_[call.step];
  if (!step.active) return;
  const Word* segments = words_.data() + call.first_word;
  if (step.tapes_per_task == 0) [[likely]] {
    step.kernel(step.scope, segments, call.segments, begin, end);
    return;
  }
  Scope scope = step.scope;
  scope.tapes = step.tapes.data() + task * step.tapes_per_task;
  step.kernel(scope, segments, call.segments, begin, end);
}

WEFT_INLINE void Sweep::run_whole(const Group& group, std::size_t task) const {
  const bool listed = group.listed;
  const Word* words = words_.data();
  Step* const* steps = steps_.data();
  for (const Call& each : calls_of(group)) {
    const Step& step = *steps[each.step];
    if (listed && each.listed_rows != 0 && step.listed_kernel != nullptr && step.active) {
      step.listed_kernel(step.scope, words + each.first_row, each.listed_rows, 0, 0);
    } else {
      call(each, task, 0, group.longest);
    }
  }
}

// Short loops give the processor's own prefetching no time to get ahead, and most of them touch no
// new memory. So each call first asks for its share of the next strip.
void Sweep::run_strips(const Group& group, const Group* next, std::size_t task) const {
  const std::span<const Call> calls = calls_of(group);
  const std::size_t share = (strip_rows + calls.size() - 1) / calls.size();
  for (std::size_t begin = 0; begin < group.longest; begin += strip_rows) {
    const bool last = begin + strip_rows >= group.longest;
    const Group* ahead = last ? next : &group;
    std::size_t from = last ? 0 : begin + strip_rows;
    const std::size_t limit = ahead == nullptr || !prefetches(*ahead)
                                  ? 0
                                  : std::min<std::size_t>(from + strip_rows, ahead->longest);
    for (const Call& each : calls) {
      if (from < limit) prefetch(*ahead, from, std::min(from + share, limit));
      from += share;
      call(each, task, begin, begin + strip_rows);
    }
  }
}

void Sweep::run_gathered(const Group* first, const Group* end, std::size_t task) {
  Step& step = *steps_[0];
  const Pass& pass = step.pass;
  const bool by_block = step.tapes_per_task != pass.signature->tapes;
  Scope scope = step.scope;
  scope.tapes = step.tapes.data() + task * step.tapes_per_task;
  Rows rows;
  Batch batches[max_columns];
  Word segment[segment_head + max_columns];
  const auto flush = [&] {
    keep_matches(pass, rows);
    if (rows.count == 0) return;
    fill_batches(pass, rows, batches, segment);
    step.kernel(scope, segment, 1, 0, rows.count);
    stamp_written(pass, rows, batches);
    rows.count = 0;
  };
  for (std::uint32_t i = first->first_piece; i < end[-1].end_piece; ++i) {
    Span span = pieces_[i].span;
    if (is_untouched(pass, span)) continue;
    while (span.rows != 0) {
      if (by_block && rows.count != 0 && first_block(span) != rows.position >> block_bits) flush();
      const auto to_block_end =
          block_rows - static_cast<std::uint32_t>(span.position & (block_rows - 1));
      add_candidates(pass, span, rows, std::min(batch_rows, rows.count + to_block_end));
      if (rows.count == batch_rows) flush();
    }
  }
  flush();
}

void Sweep::run_task(std::size_t task) {
  Group* first = groups_.data() + (task == 0 ? 0 : task_ends_[task - 1]);
  Group* end = groups_.data() + task_ends_[task];
  if (gathered()) {
    run_gathered(first, end, task);
    return;
  }
  for (Group* group = first; group != end; ++group) {
    if (!group->resolved) {
      resolve(*group);
    } else if (!group->listed) {
      list_rows(*group);
    }
    if (runs_in_strips(*group)) {
      run_strips(*group, group + 1 != end && group[1].resolved ? group + 1 : nullptr, task);
    } else {
      run_whole(*group, task);
    }
  }
}

void Sweep::run_all() {
  for (std::size_t task = 0; task < task_count(); ++task) run_task(task);
}

}  // namespace weft::detail
