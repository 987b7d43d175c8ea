#pragma once

#include <cstddef>
#include <new>
#include <utility>

namespace weft::detail {

class Pool;

void* allocate(Pool& pool, std::size_t size, std::size_t alignment);
void deallocate(Pool& pool, void* block, std::size_t size, std::size_t alignment) noexcept;

/// Owns one `T` at a stable address. Type-erased code reads the first word as a `T*`.
template <class T>
class Box {
 public:
  template <class... Arguments>
  explicit Box(Pool& pool, Arguments&&... arguments) : pool_(&pool) {
    struct Block {
      Pool& pool;
      void* address;
      ~Block() {
        if (address != nullptr) deallocate(pool, address, sizeof(T), alignof(T));
      }
    } block{pool, allocate(pool, sizeof(T), alignof(T))};
    if constexpr (requires { T(std::forward<Arguments>(arguments)...); }) {
      value_ = ::new (block.address) T(std::forward<Arguments>(arguments)...);
    } else {
      value_ = ::new (block.address) T{std::forward<Arguments>(arguments)...};
    }
    block.address = nullptr;
  }
  Box(Box&& other) noexcept : value_(std::exchange(other.value_, nullptr)), pool_(other.pool_) {}
  Box& operator=(Box&&) = delete;
  ~Box() {
    if (value_ == nullptr) return;
    value_->~T();
    deallocate(*pool_, value_, sizeof(T), alignof(T));
  }

  [[nodiscard]] T* get() const noexcept { return value_; }

 private:
  T* value_ = nullptr;
  Pool* pool_;
};

}  // namespace weft::detail
