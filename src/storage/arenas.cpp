#include "storage/arenas.hpp"

#if defined(__linux__)

#include <sys/mman.h>

#include <atomic>
#include <cstdint>

namespace weft::detail {
namespace {

/// 64 MiB in all. Any may be null. With no destructor, it can serve a world that is a global.
std::atomic<void*> spare_arenas[32];

void* map_arena() noexcept {
  void* mapped =
      mmap(nullptr, 2 * arena_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  auto* start = static_cast<std::byte*>(mapped);
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(start) & (arena_size - 1);
  if (before != 0) munmap(start, before);
  munmap(start + before + arena_size, arena_size - before);
  madvise(start + before, arena_size, MADV_HUGEPAGE);
  return start + before;
}

}  // namespace

void* take_arena() noexcept {
  for (std::atomic<void*>& spare : spare_arenas) {
    if (spare.load(std::memory_order_relaxed) == nullptr) continue;
    if (void* arena = spare.exchange(nullptr)) return arena;
  }
  return map_arena();
}

void give_arena(void* arena) noexcept {
  for (std::atomic<void*>& spare : spare_arenas) {
    void* vacant = nullptr;
    if (spare.compare_exchange_strong(vacant, arena)) return;
  }
  munmap(arena, arena_size);
}

void free_spare_arenas() noexcept {
  for (std::atomic<void*>& spare : spare_arenas) {
    if (void* arena = spare.exchange(nullptr)) munmap(arena, arena_size);
  }
}

}  // namespace weft::detail

#else

namespace weft::detail {

void* take_arena() noexcept { return nullptr; }
void give_arena(void* /*arena*/) noexcept {}
void free_spare_arenas() noexcept {}

}  // namespace weft::detail

#endif
