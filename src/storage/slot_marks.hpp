#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "storage/pool.hpp"

namespace weft::detail {

/// A number for each slot or table, 0 at first. Clearing costs only as much as was set.
class SlotMarks {
 public:
  explicit SlotMarks(std::pmr::memory_resource* memory) : marks_(memory), set_(memory) {}

  [[nodiscard]] std::uint32_t operator[](std::uint32_t index) const noexcept {
    return index < marks_.size() ? marks_[index] : 0;
  }

  /// `mark` is not 0.
  void set(std::uint32_t index, std::uint32_t mark) {
    if (index >= marks_.size()) marks_.resize(std::max(2 * marks_.size(), std::size_t{index} + 1));
    if (marks_[index] == 0) set_.push_back(index);
    marks_[index] = mark;
  }

  [[nodiscard]] std::span<const std::uint32_t> marked() const noexcept { return set_; }

  void clear() noexcept {
    for (const std::uint32_t index : set_) marks_[index] = 0;
    set_.clear();
  }

 private:
  Vector<std::uint32_t> marks_;
  Vector<std::uint32_t> set_;
};

}  // namespace weft::detail
