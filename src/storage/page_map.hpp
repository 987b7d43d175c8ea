// Changing a page map. Each function leaves the map's contents as they were if it fails.
#pragma once

#include <cstdint>

#include "storage/page.hpp"
#include "weft/storage/pages.hpp"

namespace weft::detail {

/// The element types of a page map's two upper levels.
struct TreeElements {
  explicit TreeElements(Pool& pool) noexcept;

  Element branch;
  Element leaf;
};

/// Holds alone the branches and the leaf above a page, and gives the page's place in the leaf.
std::byte*& own_path(PageMap& map, const TreeElements& tree, std::uint32_t page);

/// Holds alone a page whose path is held alone. Different pages may be given to different threads.
/// Returns whether the page was replaced.
bool own_below_path(PageMap& map, std::uint32_t page, RetiredPages* retired);

/// Holds alone a page that exists.
std::byte* own_shared_page(PageMap& map, const TreeElements& tree, std::uint32_t page,
                           RetiredPages* retired);

WEFT_INLINE std::byte* own_page(PageMap& map, const TreeElements& tree, std::uint32_t page,
                                RetiredPages* retired = nullptr) {
  return map.is_mine(page) ? map.at(page) : own_shared_page(map, tree, page, retired);
}

/// Holds alone a page of exactly this capacity, making or resizing it as needed.
std::byte* size_page(PageMap& map, const TreeElements& tree, std::uint32_t page,
                     const Element& element, std::uint32_t capacity,
                     RetiredPages* retired = nullptr);

/// Holds alone a page, making it full of zero bytes if it is absent.
std::byte* own_zeroed_page(PageMap& map, const TreeElements& tree, std::uint32_t page,
                           const Element& element, std::uint32_t capacity);

/// Removes a page, if it exists. Its path must be held alone.
void drop_page(PageMap& map, std::uint32_t page) noexcept;

/// Frees the leaves that have no pages, if the branches are held alone.
void prune(PageMap& map) noexcept;

void clear(PageMap& map) noexcept;

/// One past the highest page number that may exist.
inline std::uint32_t page_limit(const PageMap& map) noexcept { return map.size << leaf_shift; }

}  // namespace weft::detail
