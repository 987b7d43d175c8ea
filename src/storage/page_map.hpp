// Changing a page map. Each function leaves the map's contents as they were if it fails.
//
// Counting a reference to every page would make copying a large map's array slow. So each run of 64
// pages has a counter of its own, which stands for one reference to each of them: arrays that share
// a counter have the same pages in that run. The "path" to a page is the array and that counter.
#pragma once

#include <cstdint>

#include "storage/page.hpp"
#include "weft/storage/pages.hpp"

namespace weft::detail {

/// The element types of a page map's array and counters.
struct TreeElements {
  explicit TreeElements(Pool& pool) noexcept;

  Element array;
  Element counter;
};

/// Holds alone the path to a page, and gives the page's place in the array.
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

/// Frees the counters of runs that have no pages, if the array is held alone.
void prune(PageMap& map) noexcept;

/// Both remove pages, and then prune.
void drop_pages_from(PageMap& map, const TreeElements& tree, std::uint32_t first);
void drop_zeroed_pages(PageMap& map, const TreeElements& tree);

void clear(PageMap& map) noexcept;

/// Clears `old`, an earlier version of `current`. If that frees its array, the array is brought up
/// to date and kept for the next copy of `current`, whose cost then does not depend on its size.
void recycle(PageMap& old, const PageMap& current) noexcept;

/// The first page from `page` on that two maps of one size do not share, or else that size.
std::uint32_t next_difference(const PageMap& a, const PageMap& b, std::uint32_t page) noexcept;

/// Whether another map may see a change to this page.
bool is_page_shared(const PageMap& map, std::uint32_t page) noexcept;

}  // namespace weft::detail
