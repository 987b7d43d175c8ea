// The order of a pass that visits parents first.
//
// It goes over the tables in waves. An entity is in its parent's wave if its row is after its
// parent's, and otherwise in the next. A hierarchy that was built from the top down is therefore
// one wave, in plain table order. But where most families are scattered through a table, no stretch
// of such a wave is independent of the one before, so there each level is a wave.
//
// The order depends on the world's contents alone. It holds locations, and serves until a row moves
// or a parent changes.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>

#include "query/pass.hpp"
#include "storage/slot_marks.hpp"

namespace weft::detail {

class Descent {
 public:
  /// Consecutive visits. Its parents are in itself or in earlier phases.
  struct Task {
    std::uint32_t end;
    std::uint32_t phase;
  };

  explicit Descent(std::pmr::memory_resource* memory);

  /// Takes the spans that `next()` gives, in table order, until one has no rows.
  template <class Next>
  void order(const State& state, const Next& next) {
    runs_.clear();
    for (Span span; (span = next()).rows != 0;) runs_.push_back(span);
    order_runs(state);
  }

  [[nodiscard]] const Visit* visits() const noexcept { return visits_.data(); }
  /// All the visits, cut wherever the chunk changes.
  [[nodiscard]] std::span<const Span> runs() const noexcept { return runs_; }

  /// Cuts the visits between families where it can. With `whole_blocks`, as a reduction needs, each
  /// cut is at a multiple of 256.
  std::span<const Task> tasks(const State& state, bool whole_blocks);

 private:
  void order_runs(const State& state);
  [[nodiscard]] bool list_rows(const State& state);
  std::uint32_t wave_of(const State& state, std::uint32_t index);
  void sort_by_wave(const State& state);
  void find_parents(const State& state, Vector<std::uint32_t>& parents);

  Vector<Visit> visits_;
  Vector<Span> runs_;
  Vector<Task> tasks_;  ///< Empty until they are asked for.
  bool whole_blocks_ = false;
  bool by_level_ = false;
  SlotMarks marks_;
  Vector<std::uint32_t> line_;
};

}  // namespace weft::detail
