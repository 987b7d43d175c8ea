// Cutting a sweep into tasks, on the calling thread.
#include "query/sweep.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "query/descent.hpp"
#include "storage/sparse.hpp"

namespace weft::detail {
namespace {

constexpr std::size_t tasks_per_thread = 16;
constexpr std::uint32_t tiny_rows = 8;
constexpr std::size_t most_listed_rows = 16384;

std::uint64_t last_block(const Span& span) noexcept {
  return (span.position + span.rows - 1) >> block_bits;
}

}  // namespace

void Step::bind(const Source& source, const Signature& signature, std::uint32_t extra_tapes) {
  stores.resize(signature.size);
  pass = detail::bind(source, signature, stores.data());
  scope.stores = stores.data();
  scope.source = source.pinned();
  scope.nested = source.mode == Source::Mode::pinned;
  tapes_per_task = signature.tapes + extra_tapes;
}

void Step::ready_tapes(std::size_t task_count) {
  while (tapes.size() < task_count * tapes_per_task)
    tapes.emplace_back(&pass.source.state->family->pool);
  tasks = task_count;
  for (const Term& term : pass.signature->terms()) {
    if (term.role != Role::commands) continue;
    for_each_tape(term.slot, [&](Tape& tape) { begin_commands(*writable_world(pass), tape); });
  }
}

Sweep::Sweep(Pool& pool)
    : steps_(&pool),
      tables_(&pool),
      written_(&pool),
      found_(&pool),
      pieces_(&pool),
      groups_(&pool),
      calls_(&pool),
      words_(&pool),
      columns_(&pool),
      task_ends_(&pool),
      by_phase_(&pool),
      phase_ends_(&pool) {}

void Sweep::find_fused_rows() {
  const State& state = world()->state;
  if (std::exchange(table_epoch_, world()->table_epoch) != world()->table_epoch) {
    tables_.clear();
    tables_scanned_ = 0;
  }
  for (; tables_scanned_ < state.tables.size; ++tables_scanned_) {
    std::uint64_t matching = 0;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      if (matches(steps_[i]->pass, *tables_of(state)[tables_scanned_].layout)) matching |= bit(i);
    }
    if (matching != 0) tables_.push_back({tables_scanned_, matching});
  }
  for (const MatchedTable& matched : tables_) {
    const Table& table = tables_of(state)[matched.index];
    for (std::uint32_t chunk = table.first_chunk; chunk != none;
         chunk = chunk_at(state, chunk).next) {
      const Span span{locate(chunk, 0), rows_in(table, chunk),
                      position_at(state, locate(chunk, 0))};
      if (span.rows != 0) found_.push_back({span, matched.steps});
    }
  }
}

std::size_t Sweep::survey(const Vector<Span>* spans) {
  if (spans == nullptr && world() != nullptr && revision_ == world()->revision) return visits_;
  revision_ = 0;
  threads_ = 0;
  found_.clear();
  Pass& pass = steps_[0]->pass;
  Walk& walk = steps_[0]->walk;
  end_walk(pass, walk);
  if (spans != nullptr) {
    for (const Span& span : *spans) found_.push_back({span, 1});
  } else if (steps_.size() > 1) {
    find_fused_rows();
  } else {
    begin_walk(pass, walk);
    for (Span span; (span = next_span(pass, walk)).rows != 0;) found_.push_back({span, 1});
    if (walk.descent == nullptr) end_walk(pass, walk);
  }
  steps_[0]->scope.visits = pass.visits;
  rows_ = visits_ = 0;
  for (const Piece& piece : found_) {
    rows_ += piece.span.rows;
    visits_ += piece.span.rows * static_cast<std::size_t>(std::popcount(piece.steps));
  }
  if (spans == nullptr && world() != nullptr) revision_ = world()->revision;
  return visits_;
}

void Sweep::split_pieces(std::uint32_t most_rows) {
  pieces_.clear();
  for (Piece piece : found_) {
    while (piece.span.rows != 0) {
      const auto past_cut = static_cast<std::uint32_t>(piece.span.position & (most_rows - 1));
      pieces_.push_back({take_front(piece.span, most_rows - past_cut), piece.steps});
    }
  }
  split_ = pieces_.size() != found_.size();
}

// A group has one piece, or else no piece longer than a strip, so that strips keep to row order.
void Sweep::add_to_groups(std::uint32_t piece, bool new_task, std::size_t& in_group) {
  const std::uint32_t rows = pieces_[piece].span.rows;
  if (new_task) task_ends_.push_back(static_cast<std::uint32_t>(groups_.size()));
  if (piece == 0 || new_task ||
      in_group + rows > (steps_.size() > 1 ? strip_rows : max_page_rows)) {
    groups_.push_back({piece, piece, 0, 0, 0, 0, 0, false, false});
    in_group = 0;
  }
  ++groups_.back().end_piece;
  groups_.back().longest = std::max(groups_.back().longest, rows);
  in_group += rows;
}

// A task never ends within a block, so that reductions do not depend on the cuts.
void Sweep::cut(std::size_t threads) {
  const std::size_t task_rows =
      threads == 1 ? ~std::size_t{0}
                   : std::max<std::size_t>(block_rows, rows_ / (threads * tasks_per_thread));
  split_pieces(
      static_cast<std::uint32_t>(std::bit_floor(std::min<std::size_t>(task_rows, max_page_rows))));
  std::size_t in_task = 0;
  std::size_t in_group = 0;
  for (std::uint32_t i = 0; i < pieces_.size(); ++i) {
    const Span& span = pieces_[i].span;
    const bool new_task =
        in_task >= task_rows && first_block(span) != last_block(pieces_[i - 1].span);
    add_to_groups(i, new_task, in_group);
    in_task = (new_task ? 0 : in_task) + span.rows;
  }
  if (groups_.empty()) return;
  task_ends_.push_back(static_cast<std::uint32_t>(groups_.size()));
  by_phase_.resize(task_count());
  std::iota(by_phase_.begin(), by_phase_.end(), 0U);
  phase_ends_.push_back(static_cast<std::uint32_t>(task_count()));
}

void Sweep::cut_descent() {
  const Step& step = *steps_[0];
  const auto tasks = step.walk.descent->tasks(*step.pass.source.state,
                                              step.tapes_per_task != step.pass.signature->tapes);
  pieces_.clear();
  std::size_t task = 0;
  std::size_t in_group = 0;
  for (Piece piece : found_) {
    while (piece.span.rows != 0) {
      const bool new_task = piece.span.position == tasks[task].end;
      task += new_task ? 1 : 0;
      const auto rest = static_cast<std::uint32_t>(tasks[task].end - piece.span.position);
      pieces_.push_back({take_front(piece.span, rest), piece.steps});
      add_to_groups(static_cast<std::uint32_t>(pieces_.size() - 1), new_task, in_group);
    }
  }
  task_ends_.push_back(static_cast<std::uint32_t>(groups_.size()));
  for (std::uint32_t phase = 0; by_phase_.size() < tasks.size(); ++phase) {
    for (std::uint32_t i = 0; i < tasks.size(); ++i) {
      if (tasks[i].phase == phase) by_phase_.push_back(i);
    }
    phase_ends_.push_back(static_cast<std::uint32_t>(by_phase_.size()));
  }
}

void Sweep::lay_out_calls() {
  calls_.clear();
  std::size_t words = 0;
  std::uint32_t columns = 0;
  struct {
    std::uint32_t segments;
    std::uint32_t rows;
  } totals[max_steps] = {};
  for (Group& group : groups_) {
    group.first_call = static_cast<std::uint32_t>(calls_.size());
    group.first_column = group.end_column = columns;
    std::uint64_t matching = 0;
    for (std::uint32_t i = group.first_piece; i < group.end_piece; ++i) {
      matching |= pieces_[i].steps;
      for_each_step(pieces_[i].steps, [&](std::uint32_t step) {
        ++totals[step].segments;
        totals[step].rows += pieces_[i].span.rows;
      });
    }
    for_each_step(matching, [&](std::uint32_t step) {
      const auto [segments, rows] = std::exchange(totals[step], {});
      const std::uint32_t width = steps_[step]->pass.signature->columns;
      const bool listed = steps_[step]->listed_kernel != nullptr && rows < tiny_rows * segments &&
                          group.longest <= strip_rows && rows_ <= most_listed_rows;
      const std::size_t first_row = words + segments * (segment_head + width);
      calls_.push_back({step, segments, words, listed ? rows : 0, first_row});
      if (prefetches(group)) columns += width;
      words = first_row + (listed ? segment_head + rows * width : 0);
    });
    group.end_call = static_cast<std::uint32_t>(calls_.size());
  }
  words_.resize(words);
  columns_.resize(columns);
}

void Sweep::find_written() {
  written_.clear();
  for_each_step(active_, [&](std::uint32_t step) {
    const Pass& pass = steps_[step]->pass;
    for_each_written(pass, [&](Store& store) {
      const auto found = std::ranges::find(written_, &store, &Written::store);
      (found != written_.end() ? *found : written_.emplace_back(Written{&store, &pass, 0})).steps |=
          bit(step);
    });
  });
}

// Tasks copy the shared pages that they write, while the copies are in their own cache. They
// cannot do so for the levels above a page, nor for a page that two tasks may share.
void Sweep::own_paths() {
  for (const auto& [store, pass, steps] : written_) {
    for (const Piece& piece : found_) {
      const std::uint32_t chunk = chunk_of(piece.span.first);
      if (store->values.is_mine(chunk) || (piece.steps & steps) == 0 ||
          store->values.find(chunk) == nullptr) {
        continue;
      }
      if (split_ || pass->visits != nullptr) {
        own_for_pass(*pass, *store, chunk);
      } else {
        own_path(store->values, world()->family().tree, chunk);
      }
    }
  }
}

void Sweep::own_gathered(const Step& step) {
  const Pass& pass = step.pass;
  for_each_written(pass, [&](Store& store) {
    if (store.tracked) prepare_all_stamps(*pass.source.state, store);
    if (store.type->in_tables()) {
      for (const Piece& piece : found_) {
        const std::uint32_t chunk = chunk_of(piece.span.first);
        if (store.values.find(chunk) != nullptr && !is_untouched(pass, piece.span)) {
          own_for_pass(pass, store, chunk);
        }
      }
      return;
    }
    for (std::uint32_t page = 0; page < store.values.size; ++page) {
      if (store.values.find(page) != nullptr) own_for_pass(pass, store, page);
    }
  });
}

void Sweep::prepare(std::size_t threads) {
  std::uint64_t active = 0;
  for (std::size_t i = 0; i < steps_.size(); ++i) active |= steps_[i]->active ? bit(i) : 0;
  if (threads_ != threads || active_ != active) {
    threads_ = 0;
    active_ = active;
    const Pass& pass = steps_[0]->pass;
    groups_.clear();
    for (auto* list : {&task_ends_, &by_phase_, &phase_ends_}) list->clear();
    const std::size_t usable = needs_one_thread(pass) ? 1 : threads;
    // Visits that a budget has chosen come with no descent.
    if (usable > 1 && !found_.empty() && steps_[0]->walk.descent != nullptr) {
      cut_descent();
    } else {
      cut(pass.visits != nullptr ? 1 : usable);
    }
    if (!gathered()) {
      for (Step* step : steps_) step->filler.study(step->pass);
      lay_out_calls();
      find_written();
      own_paths();
    }
    threads_ = threads;
  }
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    Step& step = *steps_[i];
    if (!step.active) continue;
    if (step.tapes_per_task != 0) step.ready_tapes(task_count());
    if (gathered()) {
      if (threads > 1) own_gathered(step);
    } else if (writes_reported(step.pass)) {
      for (const Piece& piece : found_) {
        if ((piece.steps & bit(i)) != 0) stamp_span(step.pass, piece.span);
      }
    }
  }
}

void Sweep::settle() noexcept {
  if (!std::exchange(replaced_pages_, false)) return;
  world()->pages_changed();
  if (steps_[0]->pass.retired != nullptr) world()->retire();
}

}  // namespace weft::detail
