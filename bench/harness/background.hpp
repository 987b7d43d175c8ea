#pragma once

#include <atomic>
#include <thread>

namespace bench {

/// A thread that repeats some work, from a trial's `enter` until its `leave`.
class Background {
 public:
  Background() = default;
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() { stop(); }

  /// Returns once the work has been done once.
  template <class Work>
  void start(Work work) {
    thread_ = std::thread([this, work]() mutable {
      work();
      running_ = true;
      running_.notify_one();
      while (running_.load(std::memory_order_relaxed)) {
        work();
      }
    });
    running_.wait(false);
  }

  void stop() {
    if (thread_.joinable()) {
      running_ = false;
      thread_.join();
    }
  }

 private:
  /// Polled without pause, so it shares no cache line with what the measured thread writes.
  alignas(64) std::atomic<bool> running_ = false;
  std::thread thread_;
};

}  // namespace bench
