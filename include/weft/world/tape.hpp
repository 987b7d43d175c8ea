#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "weft/base/box.hpp"
#include "weft/base/config.hpp"

namespace weft::detail {

/// What one task writes for later: commands, events, effects or partial results. Its blocks never
/// move, and go back to the pool when it is cleared. Whoever reads the values destroys them.
class alignas(64) Tape {
 public:
  struct Block {
    Block* next;
    std::byte* begin;
    std::byte* end;  ///< Not yet set in the last block.
    std::size_t size;
    std::size_t alignment;
  };

  explicit Tape(Pool* pool) noexcept : pool_(pool) {}
  Tape(Tape&& other) noexcept : pool_(other.pool_) {}  ///< Only an empty one moves.
  Tape& operator=(Tape&&) = delete;
  ~Tape() { clear(); }

  /// Room for the next record, which `advance` then keeps. Records of one tape have one alignment.
  WEFT_INLINE std::byte* room(std::size_t size, std::size_t alignment) {
    if (static_cast<std::size_t>(limit_ - cursor_) < size) [[unlikely]] {
      grow(size, alignment);
    }
    return cursor_;
  }
  WEFT_INLINE void advance(std::size_t size) noexcept { cursor_ += size; }

  template <class T, class... Arguments>
  WEFT_INLINE T& append(Arguments&&... arguments) {
    T* value = ::new (static_cast<void*>(room(sizeof(T), alignof(T))))
        T(std::forward<Arguments>(arguments)...);
    advance(sizeof(T));
    return *value;
  }

  /// Calls `visit(begin, end)` for each run of records.
  template <class Visit>
  void for_each_run(Visit&& visit) const {
    for (const Block* block = first_; block != nullptr; block = block->next) {
      visit(block->begin, block == last_ ? cursor_ : block->end);
    }
  }

  [[nodiscard]] bool empty() const noexcept { return first_ == nullptr; }
  [[nodiscard]] Pool* pool() const noexcept { return pool_; }
  void clear() noexcept;
  /// Trades records with a tape of the same pool.
  void swap_records(Tape& other) noexcept {
    std::swap(cursor_, other.cursor_);
    std::swap(limit_, other.limit_);
    std::swap(first_, other.first_);
    std::swap(last_, other.last_);
  }

  /// For commands: tells this recording's `Pending`s from any other's, and counts them.
  std::uint64_t serial = 0;
  std::uint32_t spawns = 0;
  std::uint32_t commands = 0;
  /// For a reduction: the block of rows that the last record covers, and that record.
  std::uint64_t row_block = 0;
  void* partial = nullptr;

 private:
  void grow(std::size_t size, std::size_t alignment);

  std::byte* cursor_ = nullptr;
  std::byte* limit_ = nullptr;
  Block* first_ = nullptr;
  Block* last_ = nullptr;
  Pool* pool_;
};

}  // namespace weft::detail
