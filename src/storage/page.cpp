#include "storage/page.hpp"

#include <algorithm>
#include <bit>
#include <new>

namespace weft::detail {
namespace {

std::size_t header_room(const Element& element) noexcept {
  return std::max<std::size_t>(element.alignment, 64);
}

}  // namespace

std::byte* new_page(const Element& element, std::uint32_t capacity) {
  const std::size_t room = header_room(element);
  auto* page = static_cast<std::byte*>(
                   element.pool->take(room + element.size * capacity, room, element.stream)) +
               room;
  ::new (&header_of(page)) PageHeader{{1}, 0, capacity, &element};
  return page;
}

void release(void* page) noexcept {
  if (page != nullptr && drop_reference(page)) free_page(page);
}

void free_page(void* page) noexcept {
  const PageHeader& header = header_of(page);
  const Element& element = *header.element;
  destroy_at(element, page, header.count);
  const std::size_t room = header_room(element);
  element.pool->give(static_cast<std::byte*>(page) - room, room + element.size * header.capacity,
                     room, element.stream);
}

std::byte* successor(std::byte* page, std::uint32_t capacity) {
  const Element& element = *header_of(page).element;
  const std::uint32_t count = std::min(header_of(page).count, capacity);
  std::byte* fresh = new_page(element, capacity);
  if (element.trivial()) {
    std::memcpy(fresh, page, count * element.size);
  } else if (!is_shared(page)) {
    for (std::size_t offset = 0; offset < count * element.size; offset += element.size) {
      element.move(fresh + offset, page + offset);
    }
  } else if (count != 0) {  // A move-only type shares only empty pages.
    Finally undo([&] { release(fresh); });
    element.copy(fresh, page, count);
    undo.dismiss();
  }
  header_of(fresh).count = count;
  return fresh;
}

void RetiredPages::add(std::byte* page) {
  const Lock lock(mutex_);
  pages_.push_back(page);
}

void RetiredPages::flush() noexcept {
  while (!pages_.empty()) {
    std::byte* page = pages_.back();
    pages_.pop_back();
    release(page);
  }
}

void RetiredPages::shrink() noexcept {
  flush();
  Vector<std::byte*>(pages_.get_allocator()).swap(pages_);
}

void make_own(std::byte*& holder, std::uint32_t capacity, RetiredPages* retired) {
  std::byte* old = holder;
  if (!is_shared(old) && header_of(old).capacity == capacity) return;
  const Element& element = *header_of(old).element;
  if (retired != nullptr && (element.trivial() || element.copy != nullptr)) {
    // Retired first, and so still shared: the values must be copied, never moved from.
    retired->add(old);
    retain(old);
  }
  holder = successor(old, capacity);
  release(old);
}

void reserve(List& list, const Element& element, std::size_t capacity, RetiredPages* retired) {
  const std::uint32_t had = list.page == nullptr ? 0 : header_of(list.page).capacity;
  if (list.mine && capacity <= had) return;
  constexpr std::size_t longest = std::size_t{1} << 31;
  if (capacity > longest)
    fail(ErrorKind::limit, "a list cannot hold more than ", longest, " values");
  const std::uint32_t wanted = std::max(had, static_cast<std::uint32_t>(std::bit_ceil(capacity)));
  if (list.page == nullptr) {
    list.page = new_page(element, wanted);
  } else {
    make_own(list.page, wanted, is_shared(list.page) ? retired : nullptr);
  }
  list.mine = true;
}

void clear(List& list) noexcept { release(std::exchange(list, {}).page); }

}  // namespace weft::detail
