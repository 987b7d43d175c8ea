#include "support/heap.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> made{0};
std::atomic<std::size_t> freed{0};
thread_local std::size_t allowed = SIZE_MAX;

void* take(std::size_t bytes, std::align_val_t alignment = {}) noexcept {
  const std::size_t unit = std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t));
  void* block = nullptr;
  if (allowed == 0 || posix_memalign(&block, unit, bytes) != 0) return nullptr;
  --allowed;
  made.fetch_add(1, std::memory_order_relaxed);
  return block;
}

void* or_throw(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

void give(void* block) noexcept {
  if (block != nullptr) freed.fetch_add(1, std::memory_order_relaxed);
  std::free(block);
}

}  // namespace

namespace weft::test::heap {

std::size_t allocations() { return made; }
std::size_t live_blocks() { return made - freed; }
void fail_after(std::size_t count) { allowed = count; }
void stop_failing() { allowed = SIZE_MAX; }

}  // namespace weft::test::heap

// A sanitizer's own forms do not call each other, so each that is used is replaced.
void* operator new(std::size_t bytes) { return or_throw(take(bytes)); }
void* operator new(std::size_t bytes, std::align_val_t to) { return or_throw(take(bytes, to)); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept { return take(bytes); }
void* operator new(std::size_t bytes, std::align_val_t to, const std::nothrow_t&) noexcept {
  return take(bytes, to);
}
void* operator new[](std::size_t bytes) { return or_throw(take(bytes)); }
void operator delete(void* block) noexcept { give(block); }
void operator delete(void* block, std::size_t) noexcept { give(block); }
void operator delete(void* block, std::align_val_t) noexcept { give(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { give(block); }
void operator delete[](void* block) noexcept { give(block); }
void operator delete[](void* block, std::size_t) noexcept { give(block); }
