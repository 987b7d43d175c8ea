#include "weft/schedule/thread_pool.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/processor.hpp"

#if !defined(WEFT_NO_THREADS)
#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>
#endif

namespace weft {

#if defined(WEFT_NO_THREADS)

class ThreadPool::Workers {
 public:
  static std::size_t hardware() noexcept { return 1; }
  static Workers* start(std::size_t /*count*/) noexcept { return nullptr; }
  static bool try_run(std::size_t /*count*/, Task /*task*/) noexcept { return false; }
};

#else

/// A run is open while `round_` is odd. A worker joins by counting itself in and then finding the
/// round unchanged; the caller closes the round and waits only for those that joined.
class ThreadPool::Workers {
 public:
  Workers() = default;
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers() {
    stopping_ = true;
    round_ += 2;
    wake();
    for (std::thread& thread : threads_) thread.join();
  }

  static std::size_t hardware() noexcept { return std::thread::hardware_concurrency(); }

  static Workers* start(std::size_t count) {
    auto workers = std::make_unique<Workers>();
    workers->threads_.reserve(count);
    while (count-- > 0) workers->threads_.emplace_back([self = workers.get()] { self->serve(); });
    return workers.release();
  }

  bool try_run(std::size_t count, Task task) noexcept {
    if (busy_.exchange(true, std::memory_order_acquire)) return false;
    task_ = &task;
    count_ = count;
    mode_ = detail::FloatMode::current();
    next_.store(0, std::memory_order_relaxed);
    ++round_;
    if (sleepers_ != 0) wake();
    work();
    ++round_;
    for (unsigned spins = 0; joined_ != 0; ++spins) back_off(spins);
    busy_.store(false, std::memory_order_release);
    return true;
  }

 private:
  /// About 100 microseconds: long enough to span the serial parts of a tick.
  static constexpr unsigned spins_before_sleep = 2048;

  /// Yields now and then, in case there are more threads than cores.
  static void back_off(unsigned spins) noexcept {
    if (spins % 32 == 31) {
      std::this_thread::yield();
    } else {
      detail::relax();
    }
  }

  void wake() noexcept {
    const std::lock_guard lock(mutex_);
    changed_.notify_all();
  }

  void work() noexcept {
    for (std::size_t i; (i = next_.fetch_add(1, std::memory_order_relaxed)) < count_;) (*task_)(i);
  }

  std::uint64_t wait_past(std::uint64_t seen) {
    for (unsigned spins = 0; spins < spins_before_sleep && round_ == seen; ++spins) back_off(spins);
    if (round_ == seen) {
      std::unique_lock lock(mutex_);
      ++sleepers_;
      changed_.wait(lock, [&] { return round_ != seen; });
      --sleepers_;
    }
    return round_;
  }

  void serve() {
    for (std::uint64_t round = wait_past(0); !stopping_; round = wait_past(round)) {
      if (round % 2 == 0) continue;
      ++joined_;
      if (round_ == round) {
        const detail::FloatModeScope adopt(mode_);
        work();
      }
      --joined_;
    }
  }

  alignas(64) std::atomic<std::uint64_t> round_{0};
  const Task* task_ = nullptr;
  std::size_t count_ = 0;
  detail::FloatMode mode_{};
  std::atomic<unsigned> sleepers_{0};
  std::atomic<bool> stopping_{false};
  std::atomic<bool> busy_{false};
  std::vector<std::thread> threads_;
  alignas(64) std::atomic<std::size_t> next_{0};
  std::atomic<unsigned> joined_{0};
  std::mutex mutex_;
  std::condition_variable changed_;
};

#endif

ThreadPool::ThreadPool() : ThreadPool(std::min(Workers::hardware(), max_threads)) {}

ThreadPool::ThreadPool(std::size_t threads) {
  if (threads > max_threads) {
    detail::fail(ErrorKind::limit, "a ThreadPool can have at most ", max_threads, " threads, not ",
                 threads);
  }
  if (threads > 1) workers_ = Workers::start(threads - 1);
  if (workers_ != nullptr) threads_ = threads;
}

ThreadPool::~ThreadPool() { delete workers_; }

void ThreadPool::run(std::size_t count, Task task) {
  if (count > 1 && workers_ != nullptr && workers_->try_run(count, task)) return;
  for (std::size_t i = 0; i < count; ++i) task(i);
}

}  // namespace weft
