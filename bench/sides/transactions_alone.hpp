// The transaction workloads that use one thread. transaction_trials.hpp describes `Store`.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include "harness/checksum.hpp"
#include "sides/transactions.hpp"
#include "workload.hpp"

namespace bench::transactions {

template <class Store>
std::uint64_t checksum_of_movers(const Store& store) {
  Checksum sum;
  store.read([&](const auto& reader) {
    reader.each([&](const Position& p, const Velocity& v) { sum.add(p, v); });
  });
  return sum.value();
}

template <class Store>
auto hot_handles(const Store& store, std::size_t count) {
  std::array<typename Store::Handle, hot_count> handles{};
  for (std::size_t i = 0; i < hot_count; ++i) {
    handles[i] = store.handle(i * (count / hot_count));
  }
  return handles;
}

/// Its checksum is what the world has gained, so that worlds of any size agree.
template <class Store>
class SpawnOneTrial final : public Trial {
 public:
  explicit SpawnOneTrial(std::size_t count)
      : store_(count, position_of), initial_(checksum_of_movers(store_)) {}

  void step() override {
    store_.spawn(position_of(spawned_), velocity_of(spawned_));
    ++spawned_;
  }
  std::uint64_t checksum() override { return checksum_of_movers(store_) - initial_; }

 private:
  Store store_;
  std::uint64_t initial_;
  std::size_t spawned_ = 0;
};

/// Its checksum is how far the positions are from those after one step, so that worlds of any size
/// agree.
template <class Store>
class SetOneTrial final : public Trial {
 public:
  explicit SetOneTrial(std::size_t count)
      : store_(count, position_of), hot_(hot_handles(store_, count)) {
    step();
    initial_ = checksum_of_positions();
  }

  void step() override {
    for (const auto handle : hot_) {
      store_.write([&](auto& writer) { writer.set(handle, position_of(written_++)); });
    }
  }
  std::uint64_t checksum() override { return checksum_of_positions() - initial_; }

 private:
  [[nodiscard]] std::uint64_t checksum_of_positions() const {
    Checksum sum;
    store_.read([&](const auto& reader) {
      reader.each([&](const Position& p, const Velocity& /*v*/) { sum.add(p); });
    });
    return sum.value();
  }

  Store store_;
  std::array<typename Store::Handle, hot_count> hot_;
  std::size_t written_ = 0;
  std::uint64_t initial_ = 0;
};

template <class Store>
class SetRandomTrial final : public Trial {
 public:
  SetRandomTrial(std::size_t count, bool prefetching)
      : store_(count, position_of),
        indices_(shuffled_indices(count)),
        chosen_(count / 100),
        prefetching_(prefetching) {}

  void prepare() override {
    for (std::size_t i = 0; i < chosen_.size(); ++i) {
      std::swap(indices_[i], indices_[i + generator_() % (indices_.size() - i)]);
      chosen_[i] = store_.handle(indices_[i]);
    }
  }

  void step() override {
    store_.write([&](auto& writer) {
      std::size_t next = written_;
      for (std::span rest(chosen_); !rest.empty();) {
        const std::span batch = rest.first(std::min(prefetch_count, rest.size()));
        if constexpr (requires { writer.prefetch(batch); }) {
          if (prefetching_) writer.prefetch(batch);
        }
        for (const auto handle : batch) writer.set(handle, position_of(next++));
        rest = rest.subspan(batch.size());
      }
      written_ = next;
    });
  }
  std::uint64_t checksum() override { return checksum_of_movers(store_); }

 private:
  Store store_;
  std::vector<std::size_t> indices_;
  std::vector<typename Store::Handle> chosen_;
  bool prefetching_;
  std::mt19937_64 generator_;
  std::size_t written_ = 0;
};

template <class Store>
std::uint64_t read_one(const Store& store, typename Store::Handle handle) {
  std::uint64_t value = 0;
  store.read([&](const auto& reader) { value = read_value(reader.get(handle)); });
  return value;
}

template <class Store>
class ReadOneTrial final : public Trial {
 public:
  explicit ReadOneTrial(std::size_t count)
      : store_(count, position_of), hot_(hot_handles(store_, count)) {}

  void step() override {
    for (const auto handle : hot_) {
      sum_ += read_one(store_, handle);
    }
  }
  std::uint64_t checksum() override { return sum_; }

 private:
  Store store_;
  std::array<typename Store::Handle, hot_count> hot_;
  std::uint64_t sum_ = 0;
};

}  // namespace bench::transactions
