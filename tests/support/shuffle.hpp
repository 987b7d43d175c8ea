#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <random>
#include <utility>
#include <vector>
#include <weft/weft.hpp>

namespace weft::test {

/// Unlike `std::shuffle`, gives the same order with every standard library.
template <class Item>
void shuffle_items(std::vector<Item>& items, std::mt19937_64& random) {
  for (std::size_t rest = items.size(); rest > 1; --rest) {
    std::swap(items[rest - 1], items[random() % rest]);
  }
}

/// Claims to be several threads, but runs every task on the caller's in a seeded random order, so
/// that a dependence on task order fails the same way each time.
class ShuffledExecutor final : public Executor {
 public:
  explicit ShuffledExecutor(std::uint64_t seed, std::size_t concurrency = 4)
      : random_(seed), concurrency_(concurrency) {}

  [[nodiscard]] std::size_t concurrency() const override { return concurrency_; }

  void run(std::size_t count, Task task) override {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), std::size_t{0});
    shuffle_items(order, random_);
    tasks_run_ += count;
    for (const std::size_t index : order) {
      task(index);
    }
  }

  [[nodiscard]] std::size_t tasks_run() const { return tasks_run_; }

 private:
  std::mt19937_64 random_;
  std::size_t concurrency_;
  std::size_t tasks_run_ = 0;
};

}  // namespace weft::test
