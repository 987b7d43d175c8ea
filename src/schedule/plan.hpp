// A schedule's order and stages. It depends on the systems alone, and serves any world.
//
// A stage runs its systems' opening members in order, then all their passes, then their closing
// work in order. Its passes form sweeps: those of one sweep are fused, and different sweeps share
// no written data, so they run side by side.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weft/schedule/system_info.hpp"

namespace weft::detail {

struct Predecessor {
  std::uint32_t system;
  std::string why;
};

struct PlannedSystem {
  [[nodiscard]] std::string_view name() const noexcept { return info->type->name->text; }
  [[nodiscard]] const Signature* signature(Member member) const noexcept {
    return info->members[member].signature;
  }
  [[nodiscard]] bool has_pass() const noexcept {
    return signature(member_each) != nullptr && signature(member_each)->per_row;
  }
  /// Whether its pass may be shared among threads.
  [[nodiscard]] bool shared() const noexcept {
    return has_pass() && info->any_thread && !signature(member_each)->unversioned &&
           info->type->storage != Storage::unversioned;
  }

  /// Whether the `When`s around it, if any, let it run.
  [[nodiscard]] bool conditions_hold(const State& state) const noexcept {
    const auto holds = [&](const Condition& condition) {
      const Store* store = find_store(state, *condition.type);
      return store != nullptr && store->resource.page != nullptr &&
             condition.holds(store->resource.page);
    };
    return std::ranges::any_of(alternatives, [&](std::span<const Condition> conditions) {
      return std::ranges::all_of(conditions, holds);
    });
  }

  const SystemInfo* info;
  /// It runs if all the conditions of any one hold.
  std::vector<std::span<const Condition>> alternatives;
  std::vector<Predecessor> predecessors;
  std::vector<std::uint32_t> needs;
  bool needs_absent = false;
  /// The effects that it is the last to send.
  std::vector<const Term*> applies;
  /// What tells one lambda from another in saves; 0 for any other system.
  std::uint32_t label = 0;
};

struct Stage {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::vector<std::vector<std::uint32_t>> sweeps;
  std::string why;  ///< Its first system is not in the stage before.
};

struct Plan {
  explicit Plan(std::span<const Entry> listed);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan();

  std::vector<Entry> entries;  ///< As listed.
  /// Noted apart, since the other entries may be of a library that has gone before the plan does.
  std::vector<const Keeper*> keepers;
  std::vector<PlannedSystem> systems;  ///< In order.
  std::vector<Stage> fused;
  std::vector<Stage> unfused;

  /// Schedules. With none left, worlds drop what they keep for it.
  mutable std::atomic<std::uint32_t> owners{1};
  /// Worlds, and one for all the owners.
  mutable std::atomic<std::uint32_t> references{1};
};

void release(const Plan& plan) noexcept;

/// Null if it is not there.
const PlannedSystem* find_system(const Plan& plan, const SystemInfo& system) noexcept;

/// Fills `systems` from `entries`. A cycle is an `Error`.
void order_systems(Plan& plan);
/// Fills the stages from `systems`.
void form_stages(Plan& plan);

/// Calls `visit(member, term)` for each term of each member.
template <class Visit>
void for_each_term(const SystemInfo& system, Visit&& visit) {
  for (std::size_t member = 0; member < member_count; ++member) {
    if (system.members[member].signature == nullptr) continue;
    for (const Term& term : system.members[member].signature->terms()) {
      visit(static_cast<Member>(member), term);
    }
  }
}

}  // namespace weft::detail
