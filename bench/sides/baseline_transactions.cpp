#include <cstddef>
#include <cstdint>
#include <mutex>
#include <shared_mutex>
#include <stdexcept>
#include <thread>
#include <vector>

#include "sides/transaction_trials.hpp"
#include "sides/wide.hpp"

namespace bench::transactions {
namespace {

/// Readers see `front` and the writer changes `back`. Between transactions they are equal.
template <class T>
struct Column {
  void swap() { front.swap(back); }

  std::vector<T> front;
  std::vector<T> back;
};

[[gnu::always_inline]] inline void move_rows(std::size_t count, Position* __restrict positions,
                                             const Velocity* __restrict velocities) {
  for (std::size_t i = 0; i < count; ++i) {
    Move{}.each(positions[i], velocities[i]);
  }
}

BENCH_WIDE void move_rows_wide(std::size_t count, Position* positions, const Velocity* velocities) {
  move_rows(count, positions, velocities);
}

/// A handle names its row directly. There are no tables, and nothing is destroyed or aborted.
template <class T>
class BaselineStore {
 public:
  struct Handle {
    std::uint32_t row = 0;
    std::uint32_t generation = 0;
  };

  template <class Make>
  BaselineStore(std::size_t count, Make make) {
    // glibc's mutexes skip their atomic instructions until a process has had a second thread.
    std::thread([] {}).join();
    fill(generations_, count, [](std::size_t /*i*/) { return first_generation; });
    fill(values_, count, make);
    fill(velocities_, count, velocity_of);
  }

  [[nodiscard]] Handle handle(std::size_t i) const {
    return {static_cast<std::uint32_t>(i), first_generation};
  }

  template <class Function>
  void read(Function function) const {
    const std::shared_lock reading(front_mutex_);
    function(Reader{*this});
  }

  template <class Function>
  void write(Function function) {
    const std::lock_guard writing(writer_mutex_);
    const Writer writer{*this};
    function(writer);
    publish(values_);
    for (const std::uint32_t row : touched_) {
      values_.back[row] = values_.front[row];
    }
    touched_.clear();
  }

  void move_all() {
    const std::lock_guard writing(writer_mutex_);
    if (BENCH_CPU_IS_WIDE) {
      move_rows_wide(values_.back.size(), values_.back.data(), velocities_.front.data());
    } else {
      move_rows(values_.back.size(), values_.back.data(), velocities_.front.data());
    }
    publish(values_);
    values_.back = values_.front;
  }

  void spawn(const T& value, const Velocity& velocity) {
    const std::lock_guard writing(writer_mutex_);
    const auto append = [&] {
      generations_.back.push_back(first_generation);
      values_.back.push_back(value);
      velocities_.back.push_back(velocity);
    };
    append();
    publish(generations_, values_, velocities_);
    append();
  }

 private:
  static constexpr std::uint32_t first_generation = 1;

  struct Reader {
    [[nodiscard]] const T& get(Handle handle) const {
      return store.values_.front[store.row_of(handle)];
    }
    template <class Function>
    void each(Function function) const {
      for (std::size_t row = 0; row < store.values_.front.size(); ++row) {
        function(store.values_.front[row], store.velocities_.front[row]);
      }
    }

    const BaselineStore& store;
  };

  struct Writer {
    [[nodiscard]] T& get(Handle handle) const {
      const std::uint32_t row = store.row_of(handle);
      store.touched_.push_back(row);
      return store.values_.back[row];
    }
    void set(Handle handle, const T& value) const { get(handle) = value; }

    BaselineStore& store;
  };

  /// Leaves room to spare, so that no measured spawn reallocates.
  template <class Value, class Make>
  static void fill(Column<Value>& column, std::size_t count, Make make) {
    for (std::vector<Value>* copy : {&column.front, &column.back}) {
      copy->reserve(2 * count);
      for (std::size_t i = 0; i < count; ++i) {
        copy->push_back(make(i));
      }
    }
  }

  [[nodiscard]] std::uint32_t row_of(Handle handle) const {
    const std::vector<std::uint32_t>& generations = generations_.front;
    if (handle.row >= generations.size() || generations[handle.row] != handle.generation) {
      throw std::out_of_range("the entity is not alive");
    }
    return handle.row;
  }

  template <class... Columns>
  void publish(Columns&... columns) {
    const std::lock_guard swapping(front_mutex_);
    (columns.swap(), ...);
  }

  Column<std::uint32_t> generations_;
  Column<T> values_;
  Column<Velocity> velocities_;
  alignas(64) mutable std::shared_mutex front_mutex_;
  alignas(64) std::mutex writer_mutex_;
  std::vector<std::uint32_t> touched_;
};

}  // namespace

TrialPointer with_baseline(Workload workload, std::size_t count) {
  return make_trial<BaselineStore>(workload, count);
}

}  // namespace bench::transactions
