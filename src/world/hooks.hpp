// A world's hooks: which of them a change concerns, and the queue of their commands.
//
// A hook runs as a pass over one entity, so it changes structure only through commands. Those wait
// until the outermost change is complete, and are applied in waves: no hook runs within another.
#pragma once

#include <cstdint>
#include <span>

#include "weft/base/equality.hpp"
#include "weft/world/hook_options.hpp"
#include "world/core.hpp"

namespace weft::detail {

class Hook {
 public:
  /// One condition on an entity's components.
  struct Clause {
    enum class Kind : std::uint8_t { required, excluded, any_of };

    Store* store;
    Kind kind;
    bool last;  ///< Of the alternatives of one `AnyOf`.
  };

  explicit Hook(Pool& pool) : clauses(&pool) {}
  Hook(const Hook&) = delete;
  Hook& operator=(const Hook&) = delete;

  /// `old` is for a replacement.
  virtual void run(Entity entity, Tape& commands, const void* old) = 0;
  virtual void dispose(Pool& pool) noexcept = 0;

  /// `has(store)` says what the entity has.
  template <class Has>
  [[nodiscard]] bool matches(const Has& has) const noexcept {
    bool found = false;
    for (const Clause& clause : clauses) {
      found = found || has(*clause.store) != (clause.kind == Clause::Kind::excluded);
      if (clause.last && !std::exchange(found, false)) return false;
    }
    return true;
  }
  /// False for an entity that is not alive. The state may be another of the world's family.
  [[nodiscard]] bool matches(const State& state, Entity entity) const noexcept;

  /// A system's hooks follow it from its first run, in whichever timeline the world is.
  [[nodiscard]] bool active(const State& state) const noexcept;

  HookKind kind = HookKind::match;
  HookOptions options;
  Vector<Clause> clauses;
  Store* replaced = nullptr;
  Equality equal = nullptr;  ///< For `replaced`.
  Store* owner = nullptr;    ///< The type or system that declares it, if one does.
  bool of_system = false;
  bool constructs = false;
  HookId id{};
  std::size_t rank = 0;
  bool removed = false;

 protected:
  ~Hook() = default;
};

class Hooks {
 public:
  /// A hook that is to run once a change is complete.
  struct Due {
    Hook* hook;
    Entity entity;
    const void* old;
  };

  explicit Hooks(WorldCore& world);
  Hooks(const Hooks&) = delete;
  Hooks& operator=(const Hooks&) = delete;
  ~Hooks();

  static Hooks& of(WorldCore& world);

  /// Takes over the hook, unless it fails.
  HookId add(Hook& hook);
  bool remove(HookId id) noexcept;
  void remove_declared(const Store& owner, bool of_system) noexcept;

  /// Runs a hook for its present matches, within a `HookScope`.
  void run_for_matches(Hook& hook);
  /// The same for a system's hook of this kind, if it has one.
  void run_for_members(const Store& system, HookKind kind);
  /// For when the world is destroyed.
  void bid_farewell() noexcept;

  /// In the order in which they run. Running one may add to the list.
  [[nodiscard]] std::span<Hook* const> all() const noexcept { return ordered_; }
  /// Whether any matches an entity with no components.
  [[nodiscard]] bool any_universal() const noexcept { return !universal_.empty(); }
  [[nodiscard]] bool busy() const noexcept { return depth_ != 0; }

  /// These collect the hooks that a change may concern, which `chosen` then puts in order.
  void begin_choice(bool whole_entity);
  void choose_for(const Store& store);
  std::span<Hook* const> chosen() noexcept;

  void run(Hook& hook, Entity entity, const void* old = nullptr);
  void postpone(const Due& due) { due_.push_back(due); }
  void run_postponed();

 private:
  friend class HookScope;

  struct Queue {
    explicit Queue(Pool* pool) : tapes{Tape(pool), Tape(pool)} {}

    Tape tapes[2];
    Tape* recording = tapes;
    bool applying = false;
  };

  void unlist(const Hook& hook) noexcept;
  void apply(Queue& queue);
  void apply_commands_in_waves();
  void leave() noexcept;

  WorldCore& world_;
  Vector<Hook*> ordered_;
  Vector<Vector<Hook*>> by_type_;  ///< By type id: those that name it in a clause.
  Vector<Hook*> universal_;
  Vector<Hook*> chosen_;
  Vector<Due> due_;
  Queue commands_;
  Queue constructions_;  ///< They go first, so that no other command meets a half-made entity.
  std::uint32_t depth_ = 0;
  std::uint64_t cascade_size_ = 0;
  std::uint64_t cascade_limit_ = 0;
  bool any_removed_ = false;
};

/// Lasts as long as a call that may run hooks. Unless it is settled, their commands are dropped.
class HookScope {
 public:
  explicit HookScope(const WorldCore& world) noexcept : hooks_(world.hooks) {
    if (hooks_ != nullptr) ++hooks_->depth_;
  }
  HookScope(const HookScope&) = delete;
  HookScope& operator=(const HookScope&) = delete;
  ~HookScope() {
    if (hooks_ != nullptr) hooks_->leave();
  }

  /// Applies the commands, unless the call is itself one of them.
  void settle() const {
    if (hooks_ != nullptr) hooks_->apply_commands_in_waves();
  }

 private:
  Hooks* hooks_;
};

}  // namespace weft::detail
