// Passes run together over the same rows, cut into tasks that any thread may run.
//
// Spans are packed into groups that fit the cache, and every step finishes a strip of a group
// before the next strip begins. The column pointers of each group are kept until the world's
// revision changes, so a steady tick makes one indirect call for each step and strip, and looks
// nothing up.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "query/rows.hpp"

namespace weft::detail {

/// One pass of a sweep.
struct Step {
  explicit Step(Pool& pool) : filler(pool), stores(&pool), tapes(&pool) {}
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  ~Step() { end_walk(pass, walk); }

  /// Binds the pass, with `extra_tapes` after those of its signature.
  void bind(const Source& source, const Signature& signature, std::uint32_t extra_tapes);

  /// All its tapes must be empty.
  void ready_tapes(std::size_t task_count);

  /// Calls `visit` with each task's tape for one slot, in row order.
  template <class Visit>
  void for_each_tape(std::uint32_t slot, Visit&& visit) {
    for (std::size_t task = 0; task < tasks; ++task) visit(tapes[task * tapes_per_task + slot]);
  }

  Pass pass;
  Scope scope;
  Walk walk;  ///< Kept only for its descent.
  Kernel kernel = nullptr;
  Kernel listed_kernel = nullptr;
  bool active = true;
  SegmentFiller filler;
  Vector<Store*> stores;
  Vector<Tape> tapes;
  std::uint32_t tapes_per_task = 0;
  std::size_t tasks = 0;  ///< That have tapes in use.
};

class Sweep {
 public:
  static constexpr std::size_t max_steps = 64;

  explicit Sweep(Pool& pool);

  /// Several steps must all be neither gathered nor limited to `spans`.
  void add(Step& step) { steps_.push_back(&step); }
  [[nodiscard]] std::span<Step* const> steps() const noexcept { return steps_; }

  /// Finds the rows, or takes `spans`, and gives how many row visits they come to.
  std::size_t survey(const Vector<Span>* spans = nullptr);
  /// Cuts the rows into tasks for this many threads, and does what those must not do themselves.
  void prepare(std::size_t threads);

  [[nodiscard]] std::size_t task_count() const noexcept { return task_ends_.size(); }
  /// All tasks of one phase may run at once, after those of earlier phases. Only a pass that visits
  /// parents first has more than one.
  [[nodiscard]] std::size_t phase_count() const noexcept { return phase_ends_.size(); }
  [[nodiscard]] std::span<const std::uint32_t> tasks_in(std::size_t phase) const noexcept {
    if (phase >= phase_count()) return {};
    return {by_phase_.data() + (phase == 0 ? 0 : phase_ends_[phase - 1]),
            by_phase_.data() + phase_ends_[phase]};
  }
  [[nodiscard]] std::size_t rows() const noexcept { return rows_; }
  void run_task(std::size_t task);
  /// Every task, on this thread.
  void run_all();
  /// Call it after the tasks, even if one failed.
  void settle() noexcept;

  /// Off, a step finishes a page before the next step: for timing, which short calls would skew.
  bool in_strips = true;

 private:
  static constexpr std::uint32_t block_rows = 1U << block_bits;
  /// All the columns of this many rows, and of the next as many, fit in a first-level cache.
  static constexpr std::uint32_t strip_rows = 256;

  static std::uint64_t bit(std::size_t step) noexcept { return std::uint64_t{1} << step; }
  /// A test of each bit would often be mispredicted.
  template <class Visit>
  WEFT_INLINE static void for_each_step(std::uint64_t steps, const Visit& visit) {
    for (; steps != 0; steps &= steps - 1)
      visit(static_cast<std::uint32_t>(std::countr_zero(steps)));
  }
  static std::uint64_t first_block(const Span& span) noexcept {
    return span.position >> block_bits;
  }

  struct Piece {
    Span span;
    std::uint64_t steps;  ///< A bit for each that matches.
  };
  struct Group {
    std::uint32_t first_piece;
    std::uint32_t end_piece;
    std::uint32_t first_call;
    std::uint32_t end_call;
    std::uint32_t longest;  ///< The most rows in one piece.
    std::uint32_t first_column;
    std::uint32_t end_column;
    bool resolved;  ///< Its segments and columns are filled.
    bool listed;    ///< So are its lists of rows, which waits until it has proved steady.
  };
  /// One step over one group.
  struct Call {
    std::uint32_t step;
    std::uint32_t segments;
    std::size_t first_word;
    std::uint32_t listed_rows;  ///< Unless 0, its segments are tiny, and `first_row` is set.
    std::size_t first_row;      ///< In words.
  };
  /// One of the distinct columns of a group that runs in strips.
  struct Column {
    const std::byte* first;
    std::size_t size;
  };
  struct MatchedTable {
    std::uint32_t index;
    std::uint64_t steps;
  };
  struct Written {
    Store* store;
    const Pass* pass;     ///< The first that writes it.
    std::uint64_t steps;  ///< The active ones that do.
  };

  [[nodiscard]] std::span<const Call> calls_of(const Group& group) const noexcept {
    return {calls_.data() + group.first_call, calls_.data() + group.end_call};
  }
  [[nodiscard]] bool gathered() const noexcept { return steps_[0]->pass.signature->gathered; }
  [[nodiscard]] WorldCore* world() const noexcept { return writable_world(steps_[0]->pass); }
  void find_fused_rows();
  void split_pieces(std::uint32_t most_rows);
  void add_to_groups(std::uint32_t piece, bool new_task, std::size_t& in_group);
  void cut(std::size_t threads);
  void cut_descent();
  void lay_out_calls();
  void find_written();
  void own_paths();
  void own_gathered(const Step& step);
  void resolve(Group& group);
  [[nodiscard]] bool runs_in_strips(const Group& group) const noexcept;
  /// Few rows stay in the second-level cache, where asking for them costs more than it gains.
  [[nodiscard]] bool prefetches(const Group& group) const noexcept {
    return steps_.size() > 1 && group.longest > strip_rows && rows_ > 32768;
  }
  void list_rows(Group& group) noexcept;
  void list_columns(Group& group) noexcept;
  void prefetch(const Group& group, std::size_t begin, std::size_t end) const noexcept;
  void call(const Call& call, std::size_t task, std::size_t begin, std::size_t end) const;
  void run_whole(const Group& group, std::size_t task) const;
  void run_strips(const Group& group, const Group* next, std::size_t task) const;
  void run_gathered(const Group* first, const Group* end, std::size_t task);

  Vector<Step*> steps_;
  Vector<MatchedTable> tables_;
  Vector<Written> written_;
  Vector<Piece> found_;   ///< Whole spans.
  Vector<Piece> pieces_;  ///< The same, split so that small tables can be shared too.
  Vector<Group> groups_;
  Vector<Call> calls_;
  Vector<Word> words_;
  Vector<Column> columns_;
  Vector<std::uint32_t> task_ends_;  ///< In groups.
  Vector<std::uint32_t> by_phase_;   ///< The tasks.
  Vector<std::uint32_t> phase_ends_;
  std::uint64_t table_epoch_ = 0;
  std::uint32_t tables_scanned_ = 0;
  std::uint64_t revision_ = 0;  ///< At which the rows were found.
  std::size_t threads_ = 0;     ///< For which they were cut; 0 if they are not.
  std::size_t rows_ = 0;
  std::size_t visits_ = 0;
  std::uint64_t active_ = 0;
  bool split_ = false;
  bool replaced_pages_ = false;
};

/// Runs all the sweeps' tasks side by side. If some fail, the first one's exception is rethrown.
void run_shared(std::span<Sweep* const> sweeps, Executor& executor);

}  // namespace weft::detail
