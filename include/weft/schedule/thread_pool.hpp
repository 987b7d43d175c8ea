#pragma once

#include <cstddef>

#include "weft/base/executor.hpp"

namespace weft {

/// An executor with its own threads. A `run` that finds it busy does its tasks on the caller.
class ThreadPool final : public Executor {
 public:
  static constexpr std::size_t max_threads = 1024;

  /// One thread for each that the hardware runs at once.
  ThreadPool();
  /// `threads` counts the caller; 0 is taken as 1. A build with no threads always has 1.
  explicit ThreadPool(std::size_t threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() override;

  [[nodiscard]] std::size_t concurrency() const override { return threads_; }
  void run(std::size_t count, Task task) override;

 private:
  class Workers;

  std::size_t threads_ = 1;
  Workers* workers_ = nullptr;
};

}  // namespace weft
