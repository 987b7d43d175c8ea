// The one reference-counted thing. Columns, lists, and the arrays and counters of page maps are
// all pages: values of one element type, with a header just before the first.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "storage/pool.hpp"
#include "weft/base/type_info.hpp"
#include "weft/storage/pages.hpp"

namespace weft::detail {

struct Element : Lifetime {
  Pool* pool = nullptr;
  Stream stream = 0;

  [[nodiscard]] bool trivial() const noexcept { return move == nullptr; }
};

struct PageHeader {
  std::atomic<std::uint32_t> references;
  /// How many values are constructed. A column of a trivial type leaves it at `capacity`.
  std::uint32_t count;
  std::uint32_t capacity;
  const Element* element;
  /// For a page map's array: a copy that is ready for whoever next needs one.
  std::atomic<std::byte**> spare{nullptr};
};

inline PageHeader& header_of(const void* page) noexcept {
  return static_cast<PageHeader*>(const_cast<void*>(page))[-1];
}

/// An empty page with one reference.
std::byte* new_page(const Element& element, std::uint32_t capacity);

/// Both accept null.
inline void retain(const void* page) noexcept {
  if (page != nullptr) header_of(page).references.fetch_add(1, std::memory_order_relaxed);
}
void release(void* page) noexcept;

inline bool is_shared(const void* page) noexcept {
  return header_of(page).references.load(std::memory_order_acquire) != 1;
}

/// The two halves of `release`. The first gives whether the reference was the last.
inline bool drop_reference(const void* page) noexcept {
  return !is_shared(page) ||
         header_of(page).references.fetch_sub(1, std::memory_order_acq_rel) == 1;
}
void free_page(void* page) noexcept;

/// A new page with the values of `page`: copies, or the originals if the caller holds it alone.
/// The caller still has to release `page`.
std::byte* successor(std::byte* page, std::uint32_t capacity);

/// Calls `use(size)`, with a constant for the commonest sizes, so that copies need no call.
template <class Use>
WEFT_INLINE void with_size(std::size_t size, const Use& use) {
  if (size == 12) {
    use(std::integral_constant<std::size_t, 12>{});
  } else if (size == 8) {
    use(std::integral_constant<std::size_t, 8>{});
  } else if (size == 4) {
    use(std::integral_constant<std::size_t, 4>{});
  } else if (size == 16) {
    use(std::integral_constant<std::size_t, 16>{});
  } else {
    use(size);
  }
}

WEFT_INLINE void copy_bytes(void* to, const void* from, std::size_t size) noexcept {
  with_size(size, [&](auto known) { std::memcpy(to, from, known); });
}

/// Constructs copies at `to`.
inline void copy_into(const Lifetime& lifetime, void* to, const void* from, std::size_t count) {
  if (lifetime.move == nullptr) {
    std::memcpy(to, from, count * lifetime.size);
  } else if (count != 0) {
    lifetime.copy(to, from, count);
  }
}

/// Constructs at `to`, and leaves `from` to be destroyed.
WEFT_INLINE void move_into(const Lifetime& lifetime, void* to, void* from) noexcept {
  if (lifetime.move == nullptr) {
    copy_bytes(to, from, lifetime.size);
  } else {
    lifetime.move(to, from);
  }
}

WEFT_INLINE void destroy_at(const Lifetime& lifetime, void* values,
                            std::size_t count = 1) noexcept {
  if (lifetime.destroy != nullptr) lifetime.destroy(values, count);
}

/// Pages that a copy has replaced, held until references into them expire. Thread-safe.
class RetiredPages {
 public:
  explicit RetiredPages(Pool& pool) : pages_(&pool) {}
  RetiredPages(const RetiredPages&) = delete;
  RetiredPages& operator=(const RetiredPages&) = delete;
  ~RetiredPages() { flush(); }

  /// Takes over a reference, unless it fails.
  void add(std::byte* page);
  void flush() noexcept;
  void shrink() noexcept;

 private:
  Mutex mutex_;
  Vector<std::byte*> pages_;
};

/// Replaces the page at `holder` if it is shared or has another capacity.
void make_own(std::byte*& holder, std::uint32_t capacity, RetiredPages* retired);

/// Holds the list alone, with room for `capacity` values.
void reserve(List& list, const Element& element, std::size_t capacity,
             RetiredPages* retired = nullptr);
/// For values that the caller has constructed or destroyed.
inline void set_size(List& list, std::uint32_t size) noexcept {
  header_of(list.page).count = list.size = size;
}
void clear(List& list) noexcept;

}  // namespace weft::detail
