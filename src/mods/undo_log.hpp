#pragma once

#include <cstddef>
#include <vector>

#include "runtime/view.hpp"

namespace weft::detail::mods {

/// What a mod's passes have overwritten. No row moves within its turn, so addresses stay good. It
/// keeps its memory from turn to turn.
class UndoLog {
 public:
  /// Notes a column's outer values, and gives its copy of them.
  const std::byte* note(const runtime::View& view, const runtime::Column& column,
                        const std::byte* outer);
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

  std::byte* take(std::size_t bytes);

  std::vector<Entry> entries_;
  std::vector<void*> picks_;
  runtime::ReplacedStrings strings_;
  std::vector<std::vector<std::byte>> blocks_;
  std::size_t block_ = 0;
  std::size_t used_ = 0;  ///< Of that block.
};

}  // namespace weft::detail::mods
