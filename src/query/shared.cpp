// Running sweeps on an executor.
#include <atomic>
#include <exception>

#include "base/processor.hpp"
#include "query/sweep.hpp"

namespace weft::detail {
namespace {

/// Keeps the exception of the earliest task, which is the one that a single thread would meet.
class FirstFailure {
 public:
  template <class Work>
  void attempt(std::size_t task, const Work& work) noexcept {
    if (task > task_.load(std::memory_order_relaxed)) return;
#if defined(__cpp_exceptions)
    try {
      work();
    } catch (...) {
      const Lock lock(mutex_);
      if (task > task_.load(std::memory_order_relaxed)) return;
      task_.store(task, std::memory_order_relaxed);
      exception_ = std::current_exception();
    }
#else
    work();
#endif
  }

  void rethrow() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  Mutex mutex_;
  std::atomic<std::size_t> task_{~std::size_t{0}};
  std::exception_ptr exception_;
};

}  // namespace

void run_shared(std::span<Sweep* const> sweeps, Executor& executor) {
  const FloatMode mode = FloatMode::current();
  FirstFailure failure;
  for (std::size_t phase = 0;; ++phase) {
    std::size_t tasks = 0;
    for (const Sweep* sweep : sweeps) tasks += sweep->tasks_in(phase).size();
    if (tasks == 0) return;
    const auto task = [&](std::size_t index) {
      const FloatModeScope adopt(mode);
      failure.attempt(index, [&] {
        Sweep* const* sweep = sweeps.data();
        std::size_t own = index;
        for (; own >= (*sweep)->tasks_in(phase).size(); ++sweep)
          own -= (*sweep)->tasks_in(phase).size();
        (*sweep)->run_task((*sweep)->tasks_in(phase)[own]);
      });
    };
    if (tasks > 1) executor.run(tasks, task);
    if (tasks == 1) task(0);
    failure.rethrow();
  }
}

void run_pass(const Source& source, const Signature& signature, Executor& executor,
              const Kernels& kernels, void* function) {
  if (source.state->family == nullptr) return;
  Pool& shared_pool = source.state->family->pool;
  Pool own_pool(&shared_pool.upstream());  // A reader must not wait for the other's lock.
  Pool& pool = source.world == nullptr ? own_pool : shared_pool;
  Step step(pool);
  step.bind(source, signature, 0);
  step.scope.function = function;
  step.kernel = choose(kernels);
  WorldCore* world = writable_world(step.pass);
  if (world != nullptr) step.pass.retired = &world->retired;
  admit(step.pass);
  Sweep sweep(pool);
  sweep.add(step);
  const Finally drop([&] {
    for (Tape& tape : step.tapes) drop_commands(tape);
  });
  {
    if (signature.pins) pin(step.pass, false);
    const bool guarded = raise_guard(step.pass);
    const Finally end([&] {
      if (world != nullptr) world->gate &= ~gate_parallel;
      sweep.settle();
      if (signature.pins) unpin(step.pass);
      if (guarded) lower_guard(step.pass);
    });
    // The caller asked for threads, so even a few blocks are shared: each row may be slow.
    sweep.survey();
    sweep.prepare(signature.unversioned ? 1 : std::max<std::size_t>(1, executor.concurrency()));
    if (world != nullptr && !signature.unversioned) world->gate |= gate_parallel;
    Sweep* const sweeps[] = {&sweep};
    run_shared(sweeps, executor);
  }
  for (Tape& tape : step.tapes) apply_commands(*world, tape);
}

}  // namespace weft::detail
