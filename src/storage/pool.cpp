#include "storage/pool.hpp"

#include <algorithm>
#include <bit>

#include "storage/arenas.hpp"
#include "weft/base/box.hpp"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WEFT_ADDRESS_SANITIZER
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(WEFT_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) static_cast<void>(address)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) static_cast<void>(address)
#endif

namespace weft::detail {
namespace {

constexpr std::size_t line = 64;
constexpr std::size_t largest_carved = arena_size / 16;
constexpr std::size_t smallest_carved = 2048;
constexpr std::size_t smallest_streamed = 16384;
/// A size gets arenas once this much of it is in use, so that small worlds stay small.
constexpr std::size_t arena_threshold = std::size_t{512} << 10;

std::size_t round_to_line(std::size_t size) noexcept {
  return (std::max(size, line) + line - 1) & ~(line - 1);
}

}  // namespace

struct Pool::FreeBlock {
  FreeBlock* next;
};

struct Pool::Arena {
  Arena* next;
  std::size_t carved;
  std::size_t free;  ///< Counted only while trimming.
};

struct Pool::SizeClass {
  std::size_t size;
  std::size_t alignment;
  Stream stream;
  SizeClass* next;
  FreeBlock* free = nullptr;
  Arena* arenas = nullptr;  ///< The first is the one being carved.
  std::size_t blocks = 0;

  [[nodiscard]] Arena* arena_of(const void* block) const noexcept {
    const auto base = reinterpret_cast<std::uintptr_t>(block) & ~(arena_size - 1);
    Arena* arena = arenas;
    while (arena != nullptr && reinterpret_cast<std::uintptr_t>(arena) != base) arena = arena->next;
    return arena;
  }
};

void* try_allocate(std::pmr::memory_resource& resource, std::size_t size,
                   std::size_t alignment) noexcept {
  void* block = nullptr;
  succeeds([&] { block = resource.allocate(size, alignment); });
  return block;
}

void fail_out_of_memory(std::size_t size) {
  fail(ErrorKind::memory, "out of memory: could not allocate ", size,
       " bytes; drop snapshots, call compact(), or give the world a larger memory resource");
}

Pool::Pool(std::pmr::memory_resource* upstream) noexcept
    : upstream_(upstream != nullptr ? upstream : std::pmr::new_delete_resource()),
      use_arenas_(has_arenas && upstream == nullptr) {}

Pool::~Pool() { trim_locked(); }

Pool::SizeClass* Pool::find_class(std::size_t size, std::size_t alignment, Stream stream) noexcept {
  if (!use_arenas_ || size < smallest_streamed) stream = 0;
  SizeClass*& bucket = buckets_[((size + stream) * 0x9e3779b1U >> 20) % bucket_count];
  for (SizeClass* sizes = bucket; sizes != nullptr; sizes = sizes->next) {
    if (sizes->size == size && sizes->alignment == alignment && sizes->stream == stream) {
      return sizes;
    }
  }
  void* block = try_allocate(*upstream_, sizeof(SizeClass), alignof(SizeClass));
  if (block == nullptr) return nullptr;
  reserved_ += sizeof(SizeClass);
  return bucket = ::new (block) SizeClass{size, alignment, stream, bucket};
}

bool Pool::deserves_arenas(const SizeClass& sizes) const noexcept {
  if (sizes.arenas != nullptr) return true;
  // Each class leaves part of one arena unused, so past the first few they must be affordable.
  const bool affordable =
      classes_with_arenas_ < 8 || classes_with_arenas_ * 4 * arena_size <= used_;
  return use_arenas_ && affordable && sizes.size >= smallest_carved &&
         sizes.size <= largest_carved && sizes.size % sizes.alignment == 0 &&
         sizes.blocks * sizes.size >= arena_threshold;
}

void* Pool::carve(SizeClass& sizes) noexcept {
  const std::size_t first = std::max(sizes.alignment, line);
  if (sizes.arenas == nullptr || first + (sizes.arenas->carved + 1) * sizes.size > arena_size) {
    void* arena = take_arena();
    if (arena == nullptr) return nullptr;
    if (sizes.arenas == nullptr) ++classes_with_arenas_;
    sizes.arenas = ::new (arena) Arena{sizes.arenas, 0, 0};
    reserved_ += arena_size;
  }
  return reinterpret_cast<std::byte*>(sizes.arenas) + first + sizes.arenas->carved++ * sizes.size;
}

void* Pool::try_take(std::size_t size, std::size_t alignment, Stream stream) noexcept {
  SizeClass* sizes = find_class(size, alignment, stream);
  if (sizes == nullptr) return nullptr;
  if (FreeBlock* block = sizes->free) {
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    sizes->free = block->next;
    return block;
  }
  void* block = nullptr;
  if (deserves_arenas(*sizes)) block = carve(*sizes);
  if (block == nullptr) {
    block = try_allocate(*upstream_, size, alignment);
    if (block == nullptr) return nullptr;
    reserved_ += size;
  }
  ++sizes->blocks;
  return block;
}

void* Pool::take(std::size_t size, std::size_t alignment, Stream stream) {
  size = round_to_line(size);
  alignment = std::max(alignment, line);
  {
    const Lock lock(mutex_);
    void* block = try_take(size, alignment, stream);
    if (block == nullptr && reserved_ - used_ >= size + sizeof(SizeClass) * bucket_count) {
      trim_locked();  // What waits in the lists of other sizes may be enough.
      block = try_take(size, alignment, stream);
    }
    if (block != nullptr) {
      used_ += size;
      return block;
    }
  }
  fail_out_of_memory(size);
}

void Pool::give(void* block, std::size_t size, std::size_t alignment, Stream stream) noexcept {
  size = round_to_line(size);
  const Lock lock(mutex_);
  SizeClass& sizes = *find_class(size, std::max(alignment, line), stream);
  sizes.free = ::new (block) FreeBlock{sizes.free};
  ASAN_POISON_MEMORY_REGION(sizes.free + 1, size - sizeof(FreeBlock));
  used_ -= size;
}

void Pool::trim_class(SizeClass& sizes) noexcept {
  for (Arena* arena = sizes.arenas; arena != nullptr; arena = arena->next) arena->free = 0;
  for (const FreeBlock* block = sizes.free; block != nullptr; block = block->next) {
    if (Arena* arena = sizes.arena_of(block)) ++arena->free;
  }
  for (FreeBlock** link = &sizes.free; *link != nullptr;) {
    FreeBlock* block = *link;
    const Arena* arena = sizes.arena_of(block);
    if (arena != nullptr && arena->free != arena->carved) {
      link = &block->next;
      continue;
    }
    *link = block->next;
    --sizes.blocks;
    if (arena != nullptr) continue;
    ASAN_UNPOISON_MEMORY_REGION(block, sizes.size);
    upstream_->deallocate(block, sizes.size, sizes.alignment);
    reserved_ -= sizes.size;
  }
  for (Arena** link = &sizes.arenas; *link != nullptr;) {
    Arena* arena = *link;
    if (arena->free != arena->carved) {
      link = &arena->next;
      continue;
    }
    *link = arena->next;
    ASAN_UNPOISON_MEMORY_REGION(arena, arena_size);
    give_arena(arena);
    reserved_ -= arena_size;
    if (sizes.arenas == nullptr) --classes_with_arenas_;
  }
}

void Pool::trim_locked() noexcept {
  for (SizeClass*& bucket : buckets_) {
    for (SizeClass** link = &bucket; *link != nullptr;) {
      SizeClass* sizes = *link;
      trim_class(*sizes);
      if (sizes->blocks != 0) {
        link = &sizes->next;
        continue;
      }
      *link = sizes->next;
      upstream_->deallocate(sizes, sizeof(SizeClass), alignof(SizeClass));
      reserved_ -= sizeof(SizeClass);
    }
  }
}

void Pool::trim() noexcept {
  const Lock lock(mutex_);
  trim_locked();
  if (use_arenas_) free_spare_arenas();
}

void* Pool::do_allocate(std::size_t size, std::size_t alignment) {
  return take(std::bit_ceil(size), alignment);
}

void Pool::do_deallocate(void* block, std::size_t size, std::size_t alignment) {
  give(block, std::bit_ceil(size), alignment);
}

bool Pool::do_is_equal(const memory_resource& other) const noexcept { return this == &other; }

void* allocate(Pool& pool, std::size_t size, std::size_t alignment) {
  return pool.take(size, alignment);
}

void deallocate(Pool& pool, void* block, std::size_t size, std::size_t alignment) noexcept {
  pool.give(block, size, alignment);
}

}  // namespace weft::detail
