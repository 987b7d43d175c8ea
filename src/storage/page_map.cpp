#include "storage/page_map.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace weft::detail {
namespace {

constexpr std::uint32_t run_size = 64;

// An array's page holds the pages, then the counters, then the marks. Its count is the map's size.

std::size_t run_count(std::size_t size) noexcept { return (size + run_size - 1) / run_size; }

std::byte** counters_of(const PageMap& map) noexcept { return map.pages + map.size; }

std::span<std::byte*> run_of(std::byte** pages, std::size_t size, std::size_t run) noexcept {
  return {pages + run * run_size, std::min<std::size_t>(run_size, size - run * run_size)};
}

void prefetch_headers(std::span<std::byte* const> pages) noexcept {
  for (const std::byte* page : pages) {
    if (page != nullptr) WEFT_PREFETCH(&header_of(page));
  }
}

void release_run(std::byte* counter, std::span<std::byte* const> pages) noexcept {
  if (counter == nullptr || !drop_reference(counter)) return;
  free_page(counter);
  prefetch_headers(pages);
  // Last first, so that the pool hands the pages out again in ascending order.
  for (std::size_t i = pages.size(); i-- > 0;) release(pages[i]);
}

void destroy_array(void* array, std::size_t size) noexcept {
  auto** pages = static_cast<std::byte**>(array);
  release(static_cast<void*>(header_of(array).spare.load(std::memory_order_acquire)));
  for (std::size_t run = run_count(size); run-- > 0;) {
    release_run(pages[size + run], run_of(pages, size, run));
  }
}

/// Changes to the array's spare copy, if it has one. Otherwise the copy would go stale.
void take_spare(PageMap& map) noexcept {
  if (map.pages == nullptr || header_of(map.pages).spare.load(std::memory_order_relaxed) == nullptr)
    return;
  std::byte** spare = header_of(map.pages).spare.exchange(nullptr, std::memory_order_acquire);
  if (spare == nullptr) return;
  const std::uint32_t size = map.size;
  clear(map);
  map = {spare, reinterpret_cast<bool*>(spare + size + run_count(size)), size, 0};
}

void own_array(PageMap& map, const Element& element, std::uint32_t wanted) {
  take_spare(map);
  if (wanted > map.size || is_shared(map.pages)) {
    const std::uint32_t size = std::max({map.size, std::bit_ceil(wanted), 4U});
    const std::size_t pointers = size + run_count(size);
    std::byte* array =
        new_page(element, static_cast<std::uint32_t>(pointers * sizeof(void*) + size));
    auto** pages = reinterpret_cast<std::byte**>(array);
    std::byte** counters = pages + size;
    std::fill(std::copy_n(map.pages, map.size, pages), counters, nullptr);
    std::fill(std::copy_n(counters_of(map), run_count(map.size), counters), pages + pointers,
              nullptr);
    auto* marks = reinterpret_cast<bool*>(pages + pointers);
    std::fill(std::copy_n(map.marks, map.writable, marks), marks + size, false);
    for (const std::byte* counter : std::span(counters, run_count(size))) retain(counter);
    header_of(array).count = size;
    clear(map);
    map = {pages, marks, size, size};
  } else {
    // Marks made before the array was last shared say nothing about what is shared now.
    std::fill_n(map.marks, map.size, false);
    map.writable = map.size;
  }
}

template <class Unwanted>
void drop_pages_if(PageMap& map, const TreeElements& tree, const Unwanted& unwanted) {
  for (std::uint32_t page = 0; page < map.size; ++page) {
    if (map.find(page) == nullptr || !unwanted(page)) continue;
    own_path(map, tree, page);
    drop_page(map, page);
  }
  prune(map);
}

}  // namespace

TreeElements::TreeElements(Pool& pool) noexcept
    : array{{1, alignof(void*), nullptr, nullptr, &destroy_array}, &pool}, counter{{}, &pool} {}

std::byte*& own_path(PageMap& map, const TreeElements& tree, std::uint32_t page) {
  if (page >= map.writable) own_array(map, tree.array, page + 1);
  std::byte*& counter = counters_of(map)[page / run_size];
  if (counter == nullptr || is_shared(counter)) {
    std::byte* own = new_page(tree.counter, 0);
    const std::span<std::byte*> run = run_of(map.pages, map.size, page / run_size);
    prefetch_headers(run);
    for (const std::byte* held : run) retain(held);
    release_run(std::exchange(counter, own), run);
  }
  return map.pages[page];
}

bool own_below_path(PageMap& map, std::uint32_t page, RetiredPages* retired) {
  if (map.marks[page]) return false;
  std::byte*& holder = map.pages[page];
  const std::byte* before = holder;
  make_own(holder, header_of(holder).capacity, retired);
  map.marks[page] = true;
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
  map.marks[page] = true;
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
  map.marks[page] = false;
  release(std::exchange(map.pages[page], nullptr));
}

void prune(PageMap& map) noexcept {
  if (map.pages == nullptr || is_shared(map.pages)) return;
  bool empty = true;
  for (std::size_t index = 0; index < run_count(map.size); ++index) {
    const std::span<std::byte*> run = run_of(map.pages, map.size, index);
    if (std::ranges::count(run, nullptr) == std::ssize(run)) {
      release_run(std::exchange(counters_of(map)[index], nullptr), run);
    } else {
      empty = false;
    }
  }
  if (empty) clear(map);
}

void drop_pages_from(PageMap& map, const TreeElements& tree, std::uint32_t first) {
  drop_pages_if(map, tree, [&](std::uint32_t page) { return page >= first; });
}

void drop_zeroed_pages(PageMap& map, const TreeElements& tree) {
  drop_pages_if(map, tree, [&](std::uint32_t page) {
    const PageHeader& header = header_of(map.at(page));
    return std::ranges::all_of(std::span(map.at(page), header.capacity * header.element->size),
                               [](std::byte byte) { return byte == std::byte{}; });
  });
}

void clear(PageMap& map) noexcept { release(static_cast<void*>(std::exchange(map, {}).pages)); }

void recycle(PageMap& old, const PageMap& current) noexcept {
  if (old.size <= run_size || old.size != current.size || is_shared(old.pages)) {
    clear(old);
    return;
  }
  take_spare(old);
  for (std::size_t index = 0; index < run_count(old.size); ++index) {
    std::byte* counter = counters_of(current)[index];
    if (counters_of(old)[index] == counter) continue;
    const std::span<std::byte*> run = run_of(old.pages, old.size, index);
    retain(counter);
    release_run(std::exchange(counters_of(old)[index], counter), run);
    std::ranges::copy(run_of(current.pages, current.size, index), run.begin());
  }
  std::byte** ready = std::exchange(old, {}).pages;
  release(static_cast<void*>(header_of(current.pages).spare.exchange(ready)));
}

std::uint32_t next_difference(const PageMap& a, const PageMap& b, std::uint32_t page) noexcept {
  for (; page < a.size; ++page) {
    if (counters_of(a)[page / run_size] == counters_of(b)[page / run_size]) {
      page |= run_size - 1;
    } else if (a.at(page) != b.at(page)) {
      return page;
    }
  }
  return a.size;
}

bool is_page_shared(const PageMap& map, std::uint32_t page) noexcept {
  return is_shared(map.pages) || is_shared(counters_of(map)[page / run_size]) ||
         is_shared(map.at(page));
}

}  // namespace weft::detail
