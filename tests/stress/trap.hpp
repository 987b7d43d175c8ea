// Ways to stop a writer inside the library, in code of the user's that the library calls.
#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <cstddef>
#include <latch>
#include <memory_resource>
#include <thread>

namespace weft::test {

/// Stops the first thread that passes once it is armed.
class Trap {
 public:
  void arm() { armed_ = true; }
  void pass() {
    if (!armed_.load(std::memory_order_relaxed) || !armed_.exchange(false)) return;
    caught_.count_down();
    released_.wait();
  }

  /// Runs `meanwhile` while another thread is caught within `victim`.
  template <class Victim, class Meanwhile>
  void spring(const Victim& victim, const Meanwhile& meanwhile) {
    const std::jthread thread([&] {
      victim();
      if (!armed_.exchange(false)) return;
      ADD_FAILURE() << "the writer never reached the trap";
      caught_.count_down();
    });
    caught_.wait();
    meanwhile();
    released_.count_down();
  }

 private:
  std::atomic<bool> armed_{false};
  std::latch caught_{1};
  std::latch released_{1};
};

struct SlowToDestroy {
  explicit SlowToDestroy(Trap& in) : trap(&in) {}
  SlowToDestroy(const SlowToDestroy&) = default;
  SlowToDestroy& operator=(const SlowToDestroy&) = default;
  ~SlowToDestroy() { trap->pass(); }

  Trap* trap;
};

struct SlowToAssign {
  explicit SlowToAssign(Trap& in) : trap(&in) {}
  SlowToAssign(const SlowToAssign&) = default;
  SlowToAssign& operator=(const SlowToAssign& /*other*/) {  // NOLINT(*-self-assignment)
    trap->pass();
    return *this;
  }

  Trap* trap;
};

class SlowMemory final : public std::pmr::memory_resource {
 public:
  explicit SlowMemory(Trap& trap) : trap_(trap) {}

 private:
  void* do_allocate(std::size_t size, std::size_t alignment) override {
    trap_.pass();
    return std::pmr::new_delete_resource()->allocate(size, alignment);
  }
  void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(block, size, alignment);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  Trap& trap_;
};

}  // namespace weft::test
