#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <future>

#include "inspector/request.hpp"
#include "weft/world/world.hpp"

namespace weft::detail::inspector {

/// Work that one thread waits for another to do. It is done whole or not at all.
class Job {
 public:
  static constexpr std::chrono::seconds patience{5};

  /// It need only last until `wait` returns.
  explicit Job(const std::function<void(World&)>& work) : work_(work) {}

  void run(World& world) noexcept {
    if (taken_.exchange(true)) return;
    try {
      work_(world);
    } catch (...) {
      failure_ = std::current_exception();
    }
    done_.set_value();
  }

  /// Throws what the work threw.
  void wait(const std::atomic<bool>& abandoned) {
    constexpr std::chrono::milliseconds slice(20);
    for (int i = 0; i < patience / slice && !abandoned; ++i) {
      if (ended_.wait_for(slice) == std::future_status::ready) break;
    }
    if (!taken_.exchange(true)) {
      throw Refusal(503,
                    "the program has not answered for five seconds, so nothing was done; it "
                    "must run ticks, or call Inspector::poll");
    }
    ended_.wait();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  const std::function<void(World&)>& work_;
  std::atomic<bool> taken_ = false;
  std::exception_ptr failure_;
  std::promise<void> done_;
  std::future<void> ended_ = done_.get_future();
};

}  // namespace weft::detail::inspector
