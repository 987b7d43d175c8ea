// The two versioned containers. Both are plain data: the compiled code counts their references.
//
// A page is a reference-counted block of values that is never changed while it is shared. A holder
// that has seen a count of one marks the page as its own, beside the pointer, and writes in place
// until a snapshot clears the marks.
#pragma once

#include <cstddef>
#include <cstdint>

#include "weft/base/config.hpp"

namespace weft::detail {

/// Numbered pages, in a flat array that is itself shared and copied on write.
struct PageMap {
  std::byte** pages = nullptr;  ///< Any of them may be null.
  bool* marks = nullptr;        ///< For each page: it may be written in place.
  std::uint32_t size = 0;
  /// `size` while the array is held alone, and otherwise 0, which voids all its marks.
  std::uint32_t writable = 0;

  /// For a page that exists.
  [[nodiscard]] WEFT_INLINE std::byte* at(std::uint32_t page) const noexcept { return pages[page]; }

  [[nodiscard]] WEFT_INLINE std::byte* find(std::uint32_t page) const noexcept {
    return page < size ? pages[page] : nullptr;
  }

  [[nodiscard]] WEFT_INLINE bool is_mine(std::uint32_t page) const noexcept {
    return page < writable && marks[page];
  }

  bool operator==(const PageMap&) const noexcept = default;
};

inline constexpr PageMap no_pages{};

/// A growable array in a single page.
struct List {
  std::byte* page = nullptr;
  std::uint32_t size = 0;
  bool mine = false;

  template <class T>
  [[nodiscard]] WEFT_INLINE T* as() const noexcept {
    return reinterpret_cast<T*>(page);
  }

  bool operator==(const List&) const noexcept = default;
};

}  // namespace weft::detail
