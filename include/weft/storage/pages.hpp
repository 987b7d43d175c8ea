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

inline constexpr std::uint32_t leaf_shift = 6;
inline constexpr std::uint32_t leaf_size = 1U << leaf_shift;

struct Branch {
  std::byte** leaf;    ///< `leaf_size` pages, any of them null; or null.
  std::uint64_t mine;  ///< A bit for each page that may be written in place.
};

/// Numbered pages in a two-level tree, so that changing one copies little of the rest.
struct PageMap {
  Branch* branches = nullptr;
  std::uint32_t size = 0;
  /// `size` while the branches are held alone, and otherwise 0, which voids all their marks.
  std::uint32_t writable = 0;

  /// For a page that exists.
  [[nodiscard]] WEFT_INLINE std::byte* at(std::uint32_t page) const noexcept {
    return branches[page >> leaf_shift].leaf[page & (leaf_size - 1)];
  }

  [[nodiscard]] WEFT_INLINE std::byte* find(std::uint32_t page) const noexcept {
    if (page >> leaf_shift >= size) return nullptr;
    std::byte* const* leaf = branches[page >> leaf_shift].leaf;
    return leaf == nullptr ? nullptr : leaf[page & (leaf_size - 1)];
  }

  [[nodiscard]] WEFT_INLINE bool is_mine(std::uint32_t page) const noexcept {
    return page >> leaf_shift < writable &&
           (branches[page >> leaf_shift].mine >> (page & (leaf_size - 1)) & 1) != 0;
  }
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
};

}  // namespace weft::detail
