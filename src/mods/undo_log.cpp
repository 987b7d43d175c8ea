#include "mods/undo_log.hpp"

#include <algorithm>

namespace weft::detail::mods {

std::byte* UndoLog::take(std::size_t lines) {
  constexpr std::size_t smallest_block = 64;
  for (; block_ < blocks_.size() && blocks_[block_].size() - used_ < lines; ++block_) used_ = 0;
  if (block_ == blocks_.size()) {
    blocks_.emplace_back(std::max(lines, smallest_block << std::min<std::size_t>(block_, 10)));
  }
  used_ += lines;
  return reinterpret_cast<std::byte*>(blocks_[block_].data() + used_ - lines);
}

std::byte* UndoLog::note(const runtime::View& view, const runtime::Column& column) {
  const std::size_t first_pick = picks_.size();
  if (column.picked != nullptr)
    picks_.insert(picks_.end(), column.picked, column.picked + column.count);
  std::byte* room = take((column.count * view.size() + sizeof(Line) - 1) / sizeof(Line));
  entries_.push_back({&view, column, first_pick, room});
  return room;
}

void UndoLog::undo() noexcept {
  for (; !entries_.empty(); entries_.pop_back()) {
    Entry& entry = entries_.back();
    if (entry.column.picked != nullptr) entry.column.picked = picks_.data() + entry.first_pick;
    entry.view->write_all_but_text(entry.column, entry.outer);
  }
  for (; !strings_.empty(); strings_.pop_back())
    strings_.back().first->swap(strings_.back().second);
  clear();
}

void UndoLog::clear() noexcept {
  entries_.clear();
  picks_.clear();
  strings_.clear();
  block_ = used_ = 0;
}

}  // namespace weft::detail::mods
