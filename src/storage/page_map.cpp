#include "storage/page_map.hpp"

#include <algorithm>
#include <bit>

namespace weft::detail {
namespace {

std::byte** leaf_in(const Branch& branch) noexcept { return branch.leaf; }
std::byte* leaf_in(std::byte* page) noexcept { return page; }

/// An element that holds a reference to a page of the level below.
template <class Link>
Element link_element(Pool& pool) noexcept {
  Element element;
  element.size = sizeof(Link);  // NOLINT(bugprone-sizeof-expression): it may be a pointer
  element.alignment = alignof(Link);
  element.pool = &pool;
  element.copy = [](void* to, const void* from, std::size_t count) {
    const auto* links = static_cast<const Link*>(from);
    std::copy_n(links, count, static_cast<Link*>(to));
    for (std::size_t i = 0; i < count; ++i) {
      if (leaf_in(links[i]) != nullptr) WEFT_PREFETCH(&header_of(leaf_in(links[i])));
    }
    for (std::size_t i = 0; i < count; ++i) retain(leaf_in(links[i]));
  };
  element.move = [](void* to, void* from) noexcept {
    *static_cast<Link*>(to) = std::exchange(*static_cast<Link*>(from), Link{});
  };
  element.destroy = [](void* values, std::size_t count) noexcept {
    const auto* links = static_cast<const Link*>(values);
    for (std::size_t i = 0; i < count; ++i) {
      if (leaf_in(links[i]) != nullptr) WEFT_PREFETCH(&header_of(leaf_in(links[i])));
    }
    // Last first, so that the pool hands the pages out again in ascending order.
    while (count-- > 0) release(leaf_in(links[count]));
  };
  return element;
}

std::uint64_t bit_of(std::uint32_t page) noexcept {
  return std::uint64_t{1} << (page & (leaf_size - 1));
}

void own_branches(PageMap& map, const Element& element, std::uint32_t wanted) {
  const std::uint32_t size = std::max(map.size, std::bit_ceil(wanted));
  auto* page = reinterpret_cast<std::byte*>(map.branches);
  if (page == nullptr) {
    page = new_page(element, size);
  } else {
    make_own(page, size, nullptr);
  }
  map.branches = reinterpret_cast<Branch*>(page);
  // Marks made before the branches were last shared say nothing about what is shared now.
  for (std::uint32_t i = map.writable; i < map.size; ++i) map.branches[i].mine = 0;
  std::fill(map.branches + map.size, map.branches + size, Branch{});
  header_of(page).count = map.size = map.writable = size;
}

void mark_mine(PageMap& map, std::uint32_t page) noexcept {
  std::atomic_ref(map.branches[page >> leaf_shift].mine)
      .fetch_or(bit_of(page), std::memory_order_relaxed);
}

}  // namespace

TreeElements::TreeElements(Pool& pool) noexcept
    : branch(link_element<Branch>(pool)), leaf(link_element<std::byte*>(pool)) {}

std::byte*& own_path(PageMap& map, const TreeElements& tree, std::uint32_t page) {
  const std::uint32_t index = page >> leaf_shift;
  if (index >= map.writable) own_branches(map, tree.branch, index + 1);
  Branch& branch = map.branches[index];
  if (branch.mine == 0) {
    auto* leaf = reinterpret_cast<std::byte*>(branch.leaf);
    if (leaf == nullptr) {
      leaf = new_page(tree.leaf, leaf_size);
      std::fill_n(reinterpret_cast<std::byte**>(leaf), leaf_size, nullptr);
      header_of(leaf).count = leaf_size;
    } else {
      make_own(leaf, leaf_size, nullptr);
    }
    branch.leaf = reinterpret_cast<std::byte**>(leaf);
  }
  return branch.leaf[page & (leaf_size - 1)];
}

bool own_below_path(PageMap& map, std::uint32_t page, RetiredPages* retired) {
  const Branch& branch = map.branches[page >> leaf_shift];
  if ((load_relaxed(branch.mine) & bit_of(page)) != 0) return false;
  std::byte*& holder = branch.leaf[page & (leaf_size - 1)];
  const std::byte* before = holder;
  make_own(holder, header_of(holder).capacity, retired);
  mark_mine(map, page);
  return holder != before;
}

std::byte* own_shared_page(PageMap& map, const TreeElements& tree, std::uint32_t page,
                           RetiredPages* retired) {
  own_path(map, tree, page);
  own_below_path(map, page, retired);
  return map.at(page);
}

std::byte* size_page(PageMap& map, const TreeElements& tree, std::uint32_t page,
                     const Element& element, std::uint32_t capacity, RetiredPages* retired) {
  std::byte*& holder = own_path(map, tree, page);
  if (holder == nullptr) {
    holder = new_page(element, capacity);
  } else {
    make_own(holder, capacity, retired);
  }
  if (element.trivial()) header_of(holder).count = capacity;
  mark_mine(map, page);
  return holder;
}

std::byte* own_zeroed_page(PageMap& map, const TreeElements& tree, std::uint32_t page,
                           const Element& element, std::uint32_t capacity) {
  if (map.find(page) != nullptr) return own_page(map, tree, page);
  std::byte* fresh = size_page(map, tree, page, element, capacity);
  std::memset(fresh, 0, element.size * capacity);
  return fresh;
}

void drop_page(PageMap& map, std::uint32_t page) noexcept {
  if (map.find(page) == nullptr) return;
  Branch& branch = map.branches[page >> leaf_shift];
  branch.mine &= ~bit_of(page);
  release(std::exchange(branch.leaf[page & (leaf_size - 1)], nullptr));
}

void prune(PageMap& map) noexcept {
  if (map.branches == nullptr || is_shared(map.branches)) return;
  bool empty = true;
  for (std::uint32_t i = 0; i < map.size; ++i) {
    std::byte**& leaf = map.branches[i].leaf;
    if (leaf == nullptr) continue;
    if (std::count(leaf, leaf + leaf_size, nullptr) == leaf_size) {
      release(static_cast<void*>(std::exchange(leaf, nullptr)));
    } else {
      empty = false;
    }
  }
  if (empty) clear(map);
}

void clear(PageMap& map) noexcept { release(std::exchange(map, {}).branches); }

}  // namespace weft::detail
