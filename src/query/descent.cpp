#include "query/descent.hpp"

#include <algorithm>
#include <numeric>

#include "query/walk.hpp"

namespace weft::detail {
namespace {

constexpr std::uint32_t most_descent_tasks = 64;
constexpr std::uint32_t least_task_visits = 1U << block_bits;
/// A parent up to this many rows before its child is close to it.
constexpr std::uint32_t close_rows = 256;

bool row_precedes(const State& state, Location a, Location b) noexcept {
  return chunk_of(a) == chunk_of(b) ? a < b : position_at(state, a) < position_at(state, b);
}

/// Calls `use(visit, location)` for each, in order.
template <class Use>
void for_each_visit(std::span<const Span> runs, const Visit* visits, const Use& use) {
  for (const Span& run : runs) {
    for (auto i = static_cast<std::uint32_t>(run.position); i < run.position + run.rows; ++i) {
      use(i, locate(chunk_of(run.first), visits[i].row));
    }
  }
}

}  // namespace

Descent::Descent(std::pmr::memory_resource* memory)
    : visits_(memory), runs_(memory), tasks_(memory), marks_(memory), line_(memory) {}

/// Lists them as they come, and gives whether that is sure to be the right order.
bool Descent::list_rows(const State& state) {
  std::uint32_t count = 0;
  for (const Span& span : runs_) count += span.rows;
  visits_.resize(count);
  line_.assign(state.chunks.size, 0);  // Whether the whole of a chunk has been listed.
  bool in_order = true;
  std::uint32_t children = 0;
  std::uint32_t scattered = 0;
  Visit* next = visits_.data();
  for (Span& span : runs_) {
    const std::uint32_t chunk = chunk_of(span.first);
    const Entity* entities = entities_in(state, chunk);
    const std::uint32_t first = row_of(span.first);
    const std::uint32_t table = chunk_at(state, chunk).table;
    span = {locate(chunk, 0), span.rows, static_cast<std::uint64_t>(next - visits_.data())};
    for (std::uint32_t row = first; row < first + span.rows; ++row) {
      const Location parent = parent_location(state, entities[row]);
      *next++ = {row, parent};
      if (parent == none) continue;
      ++children;
      const std::uint32_t between = locate(chunk, row) - parent - 1;
      if (between < std::min(row - first, close_rows)) continue;
      if (between >= std::min(row, close_rows) &&
          chunk_at(state, chunk_of(parent)).table == table) {
        ++scattered;
      }
      in_order = in_order && (between < row - first || line_[chunk_of(parent)] != 0 ||
                              (row_precedes(state, parent, locate(chunk, row)) &&
                               parent_location(state, entity_in_row(state, parent)) == none));
    }
    line_[chunk] = span.rows == rows_in(table_at(state, span.first), chunk) ? 1 : 0;
  }
  by_level_ = scattered > children / 2;
  return in_order && !by_level_;
}

/// Counting from 1. It climbs only as far as an ancestor whose wave is known.
std::uint32_t Descent::wave_of(const State& state, std::uint32_t index) {
  line_.clear();
  std::uint32_t above = index + 1;
  for (; above != 0 && marks_[above - 1] == 0; above = Nodes::read(state.nodes, above).parent) {
    line_.push_back(above - 1);
  }
  std::uint32_t wave = above == 0 ? 1 : marks_[above - 1];
  for (; !line_.empty(); line_.pop_back()) {
    const std::uint32_t own = line_.back();
    if (above != 0 && (by_level_ || row_precedes(state, slot_at(state, own).location,
                                                 slot_at(state, above - 1).location))) {
      ++wave;
    }
    marks_.set(own, wave);
    above = own + 1;
  }
  return wave;
}

void Descent::sort_by_wave(const State& state) {
  std::pmr::memory_resource* memory = visits_.get_allocator().resource();
  Vector<std::uint32_t> waves(visits_.size(), memory);
  Vector<std::uint32_t> starts(memory);
  marks_.clear();
  for_each_visit(runs_, visits(), [&](std::uint32_t visit, Location location) {
    const std::uint32_t wave = waves[visit] =
        wave_of(state, entity_in_row(state, location).index());
    if (wave >= starts.size()) starts.resize(std::size_t{wave} + 1);
    ++starts[wave];
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Vector<Visit> sorted(visits_.size(), memory);
  for_each_visit(runs_, visits(), [&](std::uint32_t visit, Location location) {
    sorted[starts[waves[visit] - 1]++] = {location, visits_[visit].parent};
  });
  runs_.clear();
  for (std::uint32_t visit = 0; visit < sorted.size(); ++visit) {
    const Location first = locate(chunk_of(sorted[visit].row), 0);
    if (runs_.empty() || runs_.back().first != first) runs_.push_back({first, 0, visit});
    ++runs_.back().rows;
    visits_[visit] = {row_of(sorted[visit].row), sorted[visit].parent};
  }
}

void Descent::order_runs(const State& state) {
  tasks_.clear();
  if (!list_rows(state)) sort_by_wave(state);
}

/// For each visit, that of its nearest ancestor that the pass visits, or `none`.
void Descent::find_parents(const State& state, Vector<std::uint32_t>& parents) {
  marks_.clear();
  parents.resize(visits_.size());
  for_each_visit(runs_, visits(), [&](std::uint32_t visit, Location location) {
    const std::uint32_t index = entity_in_row(state, location).index();
    const Node node = Nodes::read(state.nodes, index + 1);
    line_.clear();
    std::uint32_t above = node.parent;
    for (; above != 0 && marks_[above - 1] == 0; above = Nodes::read(state.nodes, above).parent) {
      line_.push_back(above - 1);
    }
    const std::uint32_t mark = above == 0 ? none : marks_[above - 1];
    for (const std::uint32_t unvisited : line_) marks_.set(unvisited, mark);
    parents[visit] = mark == none ? none : mark - 1;
    if (node.first_child != 0) marks_.set(index, visit + 1);
  });
}

std::span<const Descent::Task> Descent::tasks(const State& state, bool whole_blocks) {
  if (!tasks_.empty() && whole_blocks == whole_blocks_) return tasks_;
  tasks_.clear();
  tasks_.reserve(most_descent_tasks + 1);
  whole_blocks_ = whole_blocks;
  const auto count = static_cast<std::uint32_t>(visits_.size());
  Vector<std::uint32_t> parents(visits_.get_allocator());
  find_parents(state, parents);
  Vector<std::uint32_t>& last_child = line_;
  last_child.assign(count, 0);
  for (std::uint32_t visit = 0; visit < count; ++visit) {
    if (parents[visit] != none) last_child[parents[visit]] = visit;
  }
  const std::uint32_t step = whole_blocks ? least_task_visits : 1;
  const std::uint32_t size =
      (count / most_descent_tasks / least_task_visits + 1) * least_task_visits;
  for (std::uint32_t first = 0; first < count; first = tasks_.back().end) {
    // The first cut after `size` visits that parts no family, if one comes soon enough.
    const std::uint32_t limit = first + std::min(2 * size, count - first);
    std::uint32_t end = first;
    for (std::uint32_t reach = 0;
         end < limit && (end - first < size || reach >= end || end % step != 0);) {
      reach = std::max(reach, last_child[end++]);
    }
    std::uint32_t phase = 0;
    for (std::uint32_t visit = first, known = none; visit < end; ++visit) {
      const std::uint32_t parent = parents[visit];
      if (parent >= first || parent == std::exchange(known, parent)) continue;
      phase = std::max(phase, std::ranges::upper_bound(tasks_, parent, {}, &Task::end)->phase + 1);
    }
    tasks_.push_back({end, phase});
  }
  return tasks_;
}

}  // namespace weft::detail
