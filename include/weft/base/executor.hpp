#pragma once

#include <cstddef>
#include <type_traits>

namespace weft {

/// A borrowed function of an index. It never throws, and is valid until `Executor::run` returns.
class Task {
 public:
  /// One that does nothing, until another is assigned to it.
  Task() noexcept
      : function_(nullptr), call_([](void* /*none*/, std::size_t /*index*/) noexcept {}) {}

  template <class Function>
    requires(!std::is_same_v<std::remove_cvref_t<Function>, Task> &&
             std::is_invocable_v<Function&, std::size_t>)
  Task(Function&& function) noexcept  // NOLINT(*-explicit-*, *-forwarding-reference-overload)
      : function_(const_cast<void*>(static_cast<const void*>(&function))),
        call_([](void* erased, std::size_t index) noexcept {  // NOLINT(*-exception-escape)
          (*static_cast<std::remove_reference_t<Function>*>(erased))(index);
        }) {}

  void operator()(std::size_t index) const noexcept { call_(function_, index); }

 private:
  void* function_;
  void (*call_)(void*, std::size_t) noexcept;
};

/// Where shared work runs. Derive from it to use your own job system.
class Executor {
 public:
  virtual ~Executor() = default;

  /// How many tasks can run at once, counting the caller. It affects speed alone.
  [[nodiscard]] virtual std::size_t concurrency() const = 0;

  /// Calls `task(i)` once for each `i` below `count`, in any order on any threads, then returns.
  virtual void run(std::size_t count, Task task) = 0;
};

}  // namespace weft
