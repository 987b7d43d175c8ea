// The transaction workloads that can have a second thread. transaction_trials.hpp describes
// `Store`. A read that sees a commit in part spoils the checksum.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <thread>
#include <vector>

#include "harness/background.hpp"
#include "sides/transactions_alone.hpp"

namespace bench::transactions {

using Clock = std::chrono::steady_clock;

template <class Store>
class MoveTrial final : public Trial {
 public:
  MoveTrial(std::size_t count, bool with_reader)
      : store_(count, position_of), with_reader_(with_reader) {}

  void enter() override {
    if (with_reader_) {
      reader_.start([this] { hold_a_version(); });
    }
  }
  void leave() override { reader_.stop(); }
  void step() override { store_.move_all(); }
  std::uint64_t checksum() override { return checksum_of_movers(store_) + torn_reads_; }

 private:
  void hold_a_version() {
    store_.read([&](const auto& reader) {
      const float before = reader.get(store_.handle(0)).x;
      std::this_thread::sleep_for(std::chrono::milliseconds(8));
      torn_reads_ += reader.get(store_.handle(0)).x != before ? 1U : 0U;
    });
  }

  Store store_;
  bool with_reader_;
  std::uint64_t torn_reads_ = 0;
  Background reader_;
};

/// Each sample includes one reading of the clock.
template <class Store>
class ReadTailTrial final : public Trial {
 public:
  ReadTailTrial(std::size_t count, bool with_writer)
      : store_(count, position_of), hot_(hot_handles(store_, count)), with_writer_(with_writer) {}

  /// The writer leaves alone the field that the reads add up.
  void enter() override {
    if (with_writer_) {
      writer_.start([this] {
        for (const auto handle : hot_) {
          store_.write([&](auto& writer) { writer.get(handle).y += 1; });
        }
      });
    }
  }
  void leave() override { writer_.stop(); }

  void step() override {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      const Clock::time_point start = Clock::now();
      sum += read_one(store_, hot_[i % hot_count]);
      samples_[i] = Clock::now() - start;
    }
    sum_ += sum;
    const auto percentile = samples_.end() - std::ssize(samples_) / 100;
    std::ranges::nth_element(samples_, percentile);
    tail_ = *percentile;
  }

  [[nodiscard]] double reading() const override { return tail_.count(); }
  std::uint64_t checksum() override { return sum_; }

 private:
  Store store_;
  std::array<typename Store::Handle, hot_count> hot_;
  bool with_writer_;
  std::vector<Clock::duration> samples_ = std::vector<Clock::duration>(500'000);
  std::chrono::duration<double> tail_{};
  std::uint64_t sum_ = 0;
  Background writer_;
};

template <class Store>
class ChangeVectorsTrial final : public Trial {
 public:
  explicit ChangeVectorsTrial(std::size_t count) : store_(count, trail_of), initial_(total()) {
    for (std::size_t i = 0; i < count; i += 4) {
      changing_.push_back(store_.handle(i));
    }
  }

  void enter() override {
    reader_.start([this, due = Clock::now()]() mutable {
      torn_reads_ += (total() - initial_) % changing_.size() != 0 ? 1U : 0U;
      due = std::max(due + std::chrono::microseconds(1'000'000 / 90), Clock::now());
      std::this_thread::sleep_until(due);
    });
  }
  void leave() override { reader_.stop(); }

  void step() override {
    store_.write([&](auto& writer) {
      for (const auto handle : changing_) {
        ++writer.get(handle).marks.back();
      }
    });
  }

  std::uint64_t checksum() override {
    Checksum sum;
    each_mark([&](std::uint32_t mark) { sum.add(mark); });
    return sum.value() + torn_reads_;
  }

 private:
  template <class Function>
  void each_mark(Function function) const {
    store_.read([&](const auto& reader) {
      reader.each([&](const Trail& trail, const Velocity& /*v*/) {
        std::ranges::for_each(trail.marks, function);
      });
    });
  }

  [[nodiscard]] std::uint64_t total() const {
    std::uint64_t sum = 0;
    each_mark([&](std::uint32_t mark) { sum += mark; });
    return sum;
  }

  Store store_;
  std::uint64_t initial_;
  std::vector<typename Store::Handle> changing_;
  std::uint64_t torn_reads_ = 0;
  Background reader_;
};

}  // namespace bench::transactions
