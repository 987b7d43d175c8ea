#pragma once

#include <cstddef>
#include <vector>

#include "runtime/view.hpp"

namespace weft::detail::mods {

/// What a mod's passes have overwritten. No row moves within its turn, so addresses stay good. It
/// keeps its memory from turn to turn.
class UndoLog {
 public:
  /// Gives room for a column's outer values, which the caller fills at once.
  std::byte* note(const runtime::View& view, const runtime::Column& column);
  [[nodiscard]] runtime::ReplacedStrings& strings() noexcept { return strings_; }

  void undo() noexcept;
  void clear() noexcept;

 private:
  struct Entry {
    const runtime::View* view;
    runtime::Column column;
    std::size_t first_pick;
    const std::byte* outer;
  };

  struct alignas(64) Line {
    std::byte bytes[64];
  };

  std::byte* take(std::size_t lines);

  std::vector<Entry> entries_;
  std::vector<void*> picks_;
  runtime::ReplacedStrings strings_;
  std::vector<std::vector<Line>> blocks_;
  std::size_t block_ = 0;
  std::size_t used_ = 0;  ///< Of that block.
};

}  // namespace weft::detail::mods
