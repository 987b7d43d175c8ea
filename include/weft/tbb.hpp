// An executor on oneTBB's threads. Link `weft::tbb`.
#pragma once

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <cstddef>

#include "weft/weft.hpp"

namespace weft {

/// Runs tasks in a oneTBB arena, in isolation: a thread that waits for them takes no other work.
class TbbExecutor final : public Executor {
 public:
  /// Uses whichever arena the calling thread is in at each call.
  TbbExecutor() noexcept = default;
  /// Uses `arena`, which must outlive it.
  explicit TbbExecutor(oneapi::tbb::task_arena& arena) noexcept : arena_(&arena) {}

  [[nodiscard]] std::size_t concurrency() const override {
    return static_cast<std::size_t>(arena_ != nullptr
                                        ? arena_->max_concurrency()
                                        : oneapi::tbb::this_task_arena::max_concurrency());
  }

  void run(std::size_t count, Task task) override {
    // A context of its own, so that cancelling an enclosing group cannot skip tasks. It also
    // carries the caller's floating-point mode to the workers.
    using Context = oneapi::tbb::task_group_context;
    Context context(Context::isolated, Context::fp_settings);
    const auto isolated = [&] {
      oneapi::tbb::this_task_arena::isolate([&] {
        oneapi::tbb::parallel_for(std::size_t{0}, count, task, oneapi::tbb::simple_partitioner(),
                                  context);
      });
    };
    if (arena_ != nullptr) {
      arena_->execute(isolated);
    } else {
      isolated();
    }
  }

 private:
  oneapi::tbb::task_arena* arena_ = nullptr;
};

}  // namespace weft
