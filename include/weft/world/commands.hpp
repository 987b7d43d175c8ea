#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "weft/base/entity.hpp"
#include "weft/storage/ties.hpp"
#include "weft/world/bundle.hpp"
#include "weft/world/tape.hpp"

namespace weft {

class Commands;
class World;

/// An entity that a command will spawn. Only later commands of the same call can use it.
class Pending {
 private:
  friend class Commands;
  Pending(std::uint64_t serial, std::uint32_t index) noexcept : serial_(serial), index_(index) {}

  std::uint64_t serial_;
  std::uint32_t index_;
};

namespace detail {

template <>
inline constexpr bool is_pass_term<Pending> = true;
template <>
inline constexpr bool is_pass_term<Commands> = true;

enum class Operation : std::uint8_t {
  spawn,
  add,
  remove,
  destroy,
  run,
  set_parent,
  link,
  unlink,
  instantiate,
};

struct Command {
  Operation operation;
  bool pending = false;  ///< `target` is the number of an earlier spawn, not an entity's bits.
  bool other_pending = false;
  std::uint64_t target = 0;
  const Bundle* bundle = nullptr;
  std::uint64_t other = 0;  ///< A parent, or a link's target.
  void (*run)(void* function, World& world) = nullptr;
  const RelationInfo* relation = nullptr;
};

/// Holds a function and only moves, since a closure may claim a copy that does not compile.
template <class Function>
struct Deferred {
  explicit Deferred(Function held) : function(std::move(held)) {}
  Deferred(Deferred&&) noexcept = default;

  Function function;
};

/// Moves the values onto the tape.
void record(Tape& tape, const Command& command, Values values);
[[noreturn]] void fail_foreign_pending();

/// Stages values, and gives them with their command to `sink(command, values)`.
template <class... Named, class Sink, class... Components>
auto record_parts(Pool* pool, const Sink& sink, Command command, Components&&... components) {
  return with_parts<Named...>(
      [&]<class... Parts>(Parts&&... parts) {
        command.bundle = &bundle<Part<Parts>...>;
        return sink(command, {Staged<Part<Parts>>(pool, std::forward<Parts>(parts)).address()...});
      },
      std::forward<Components>(components)...);
}

template <class Sink, class Function>
auto record_run(Pool* pool, const Sink& sink, Function&& function) {
  using Held = Deferred<std::decay_t<Function>>;
  static_assert(std::is_invocable_v<std::decay_t<Function>&, World&>,
                "weft: run takes a function of World&");
  Command command{Operation::run, false, false, 0, &bundle<Held>};
  command.run = []([[maybe_unused]] void* held, [[maybe_unused]] World& world) {
    if constexpr (std::is_invocable_v<std::decay_t<Function>&, World&>) {
      static_cast<Held*>(held)->function(world);
    }
  };
  return sink(command, {Staged<Held>(pool, std::forward<Function>(function)).address()});
}

struct TapeSink {
  Tape& tape;
  void operator()(const Command& command, Values values) const { record(tape, command, values); }
};

}  // namespace detail

/// Structural changes, applied in row order when the pass or member returns, exactly as the direct
/// calls would be. One aimed at a dead entity is skipped.
class Commands {
 public:
  /// An `Entity` or a `Pending`.
  class Target {
   public:
    Target() noexcept : Target(Entity()) {}
    Target(Entity entity) noexcept : bits_(entity.bits()) {}  // NOLINT(*-explicit-*)
    Target(Pending pending) noexcept                          // NOLINT(*-explicit-*)
        : bits_(pending.index_), serial_(pending.serial_) {}

   private:
    friend class Commands;
    std::uint64_t bits_;
    std::uint64_t serial_ = 0;
  };

  explicit Commands(detail::Tape& tape) noexcept : tape_(&tape) {}

  template <class... Named, class... Components>
  Pending spawn(Components&&... components) {
    detail::record_parts<Named...>(tape_->pool(), detail::TapeSink{*tape_},
                                   {detail::Operation::spawn},
                                   std::forward<Components>(components)...);
    return {tape_->serial, tape_->spawns++};
  }

  template <class... Named, class... Components>
  void add(Target target, Components&&... components) {
    detail::record_parts<Named...>(tape_->pool(), detail::TapeSink{*tape_},
                                   aimed(detail::Operation::add, target),
                                   std::forward<Components>(components)...);
  }

  template <class T, class... Arguments>
  void emplace(Target target, Arguments&&... arguments) {
    detail::Command command = aimed(detail::Operation::add, target);
    command.bundle = &detail::bundle<T>;
    detail::record(
        *tape_, command,
        {detail::Staged<T>(tape_->pool(), std::forward<Arguments>(arguments)...).address()});
  }

  template <class... Ts>
  void remove(Target target) {
    detail::Command command = aimed(detail::Operation::remove, target);
    command.bundle = &detail::bundle_of(detail::ComponentsOf<Ts...>{});
    detail::record(*tape_, command, {});
  }

  void destroy(Target target) {
    detail::record(*tape_, aimed(detail::Operation::destroy, target), {});
  }

  /// These are skipped if either entity is dead. A null parent detaches.
  void set_parent(Target child, Target parent) {
    detail::record(*tape_, aimed(detail::Operation::set_parent, child, parent), {});
  }

  template <class R>
  void link(Target source, Target target, R data = {}) {
    detail::Command command = aimed(detail::Operation::link, source, target);
    command.bundle = &detail::bundle<R>;
    command.relation = &detail::relation_info<R>;
    detail::record(*tape_, command, {__builtin_addressof(data)});
  }

  template <class R>
  void unlink(Target source, Target target) {
    detail::Command command = aimed(detail::Operation::unlink, source, target);
    command.relation = &detail::relation_info<R>;
    detail::record(*tape_, command, {});
  }

  /// If the prefab is dead, so is the result.
  template <class... Named, class... Components>
  Pending instantiate(Target prefab, Components&&... overrides) {
    detail::record_parts<Named...>(tape_->pool(), detail::TapeSink{*tape_},
                                   aimed(detail::Operation::instantiate, prefab),
                                   std::forward<Components>(overrides)...);
    return {tape_->serial, tape_->spawns++};
  }

  /// Calls `function(World&)` in its turn.
  template <class Function>
  void run(Function&& function) {
    detail::record_run(tape_->pool(), detail::TapeSink{*tape_}, std::forward<Function>(function));
  }

 private:
  [[nodiscard]] bool is_pending(Target target) const {
    if (target.serial_ != 0 && target.serial_ != tape_->serial) detail::fail_foreign_pending();
    return target.serial_ != 0;
  }

  [[nodiscard]] detail::Command aimed(detail::Operation operation, Target target,
                                      Target other = Entity()) const {
    return {operation, is_pending(target), is_pending(other), target.bits_, nullptr, other.bits_};
  }

  detail::Tape* tape_;
};

}  // namespace weft
