// What becomes of a member's tapes: events are published, commands applied, effects gathered.
#pragma once

#include <cstdint>
#include <span>

#include "query/sweep.hpp"
#include "weft/schedule/system_info.hpp"
#include "weft/world/partition.hpp"

namespace weft::detail {

/// Publishes the step's events and then applies its commands. Its effects stay on their tapes.
void deliver(WorldCore& world, Step& step, bool within);

/// Folds the step's partial results into the first, which it gives; null if there is none.
void* fold_results(Step& step, const ReductionInfo& reduction);
void drop_results(Step& step, const ReductionInfo& reduction) noexcept;

/// Lets the world's partition replace what the step has output for a term.
void share_outputs(WorldCore& world, const SystemInfo& system, Step& step, const Term& term);
/// The same for the result of `fold_results`. It gives the new one.
void* share_result(WorldCore& world, const SystemInfo& system, Step& step, void* result);

/// Destroys the events, commands and effects that are still on the step's tapes.
void drop_outputs(Step& step) noexcept;

/// Groups one type's effects by target and applies them, in time linear in their number.
class EffectApplier {
 public:
  struct Sender {
    Step* step;
    std::uint32_t slot;
    const SystemInfo* system;
    const Term* term;
  };

  explicit EffectApplier(Pool& pool) : places_(&pool), targets_(&pool) {}

  /// `senders` are in schedule order.
  void apply(WorldCore& world, Store& store, const Term& term, std::span<const Sender> senders);

 private:
  void apply_groups(WorldCore& world, Store& store, const Term& term,
                    const std::byte* effects) const;

  Vector<std::uint32_t> places_;  ///< By slot; all zero between calls.
  Vector<Entity> targets_;
};

}  // namespace weft::detail
