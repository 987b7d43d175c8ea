// Tells feeds, and the hooks that ask for it, of what a restore changes.
#pragma once

#include "world/graveyard.hpp"
#include "world/hooks.hpp"

namespace weft::detail {

class RestoreWitness {
 public:
  /// `other` is first the state that is coming, and then the one that it has replaced.
  RestoreWitness(WorldCore& world, const State& other) noexcept
      : world_(world),
        other_(other),
        scope_(world),
        hooks_(world.pool),
        arrivals_(world.pool),
        reversals_(world.pool) {}

  static bool is_wanted(const Hooks& hooks) noexcept;

  void before(bool aborting);
  void after();

 private:
  /// The entities that may match the hook on one side only, in ascending order.
  [[nodiscard]] Vector<Entity> candidates(const Hook& hook) const;
  /// Null unless an abort changes this unversioned component.
  [[nodiscard]] const Graveyard::Reversal* find_reversal(Entity entity,
                                                         const Store& store) const noexcept;
  [[nodiscard]] bool will_match(const Hook& hook, Entity entity) const noexcept;
  [[nodiscard]] bool will_swap_value(const Hook& hook, Entity entity) const noexcept;
  void report_to_feeds() const;
  void run_replace_hook(Hook& hook) const;

  WorldCore& world_;
  const State& other_;
  HookScope scope_;
  Vector<Hook*> hooks_;
  Vector<Hooks::Due> arrivals_;
  Vector<Graveyard::Reversal> reversals_;
};

}  // namespace weft::detail
