#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <new>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/sync.hpp"

namespace weft::detail {

/// Large blocks of different streams get different arenas. A column's pages then lie end to end,
/// which the processor prefetches better, and pages that last pin no others.
using Stream = std::uint32_t;

/// All the memory of a world, its forks and its snapshots. Thread-safe.
///
/// Freed blocks wait in a list for their size, because a fresh page from the kernel costs more
/// than copying into it. Without a user's resource, a size in heavy use is carved from 2 MiB
/// arenas backed by huge pages. As a `memory_resource` it rounds sizes up to a power of two.
class Pool final : public std::pmr::memory_resource {
 public:
  explicit Pool(std::pmr::memory_resource* upstream) noexcept;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() override;

  /// Fails with `ErrorKind::memory`.
  void* take(std::size_t size, std::size_t alignment, Stream stream = 0);
  void give(void* block, std::size_t size, std::size_t alignment, Stream stream = 0) noexcept;

  /// Returns to the system all that is not in use.
  void trim() noexcept;

  /// For a reader, which must not wait for the pool's lock.
  [[nodiscard]] std::pmr::memory_resource& upstream() const noexcept { return *upstream_; }

  /// These take no lock either.
  [[nodiscard]] std::size_t bytes_used() const noexcept { return used_; }
  [[nodiscard]] std::size_t bytes_reserved() const noexcept { return reserved_; }

  template <class T, class... Arguments>
  T* make(Arguments&&... arguments) {
    void* block = take(sizeof(T), alignof(T));
    Finally undo([&] { give(block, sizeof(T), alignof(T)); });
    T* value = ::new (block) T(std::forward<Arguments>(arguments)...);
    undo.dismiss();
    return value;
  }

  template <class T>
  void unmake(T* value) noexcept {
    value->~T();
    give(value, sizeof(T), alignof(T));
  }

 private:
  struct Arena;
  struct FreeBlock;
  struct SizeClass;
  static constexpr std::size_t bucket_count = 64;

  void* do_allocate(std::size_t size, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t size, std::size_t alignment) override;
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override;

  SizeClass* find_class(std::size_t size, std::size_t alignment, Stream stream) noexcept;
  void* try_take(std::size_t size, std::size_t alignment, Stream stream) noexcept;
  void* carve(SizeClass& sizes) noexcept;
  [[nodiscard]] bool deserves_arenas(const SizeClass& sizes) const noexcept;
  void trim_locked() noexcept;
  void trim_class(SizeClass& sizes) noexcept;

  std::pmr::memory_resource* upstream_;
  bool use_arenas_;
  Mutex mutex_;
  SizeClass* buckets_[bucket_count] = {};
  std::size_t classes_with_arenas_ = 0;
  Tally used_;
  Tally reserved_;
};

/// Allocates from `resource`, or gives null.
void* try_allocate(std::pmr::memory_resource& resource, std::size_t size,
                   std::size_t alignment) noexcept;

[[noreturn]] void fail_out_of_memory(std::size_t size);

template <class T>
using Vector = std::pmr::vector<T>;

/// After this, `extra` more elements can be appended without failing.
template <class T>
void make_room(Vector<T>& vector, std::size_t extra = 1) {
  if (vector.capacity() - vector.size() < extra) vector.reserve(2 * vector.size() + extra);
}

}  // namespace weft::detail
