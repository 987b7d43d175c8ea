#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#if !defined(WEFT_NO_THREADS)
#include <mutex>
#endif

namespace weft::detail {

#if defined(WEFT_NO_THREADS)
struct Mutex {
  void lock() noexcept {}
  void unlock() noexcept {}
};
#else
using Mutex = std::mutex;
#endif

class Lock {
 public:
  explicit Lock(Mutex& mutex) : mutex_(mutex) { mutex_.lock(); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { mutex_.unlock(); }

 private:
  Mutex& mutex_;
};

/// For plain fields that are shared between threads only at known times.
template <class T>
T load_relaxed(const T& field) noexcept {
  return std::atomic_ref<T>(const_cast<T&>(field)).load(std::memory_order_relaxed);
}

template <class T>
void store_relaxed(T& field, T value) noexcept {
  std::atomic_ref<T>(field).store(value, std::memory_order_relaxed);
}

/// A count that is changed under a lock, and may be read without it.
class Tally {
 public:
  operator std::size_t() const noexcept { return load_relaxed(count_); }  // NOLINT(*-explicit-*)
  void operator+=(std::size_t amount) noexcept { store_relaxed(count_, count_ + amount); }
  void operator-=(std::size_t amount) noexcept { store_relaxed(count_, count_ - amount); }

 private:
  std::size_t count_ = 0;
};

/// Different for every thread that there has been, and never 0.
inline std::uint64_t thread_number() noexcept {
  static std::atomic<std::uint64_t> threads{0};
  thread_local std::uint64_t number = 0;
  return number != 0 ? number : number = ++threads;
}

}  // namespace weft::detail
