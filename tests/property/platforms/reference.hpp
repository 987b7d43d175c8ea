// A simulation that uses each thing whose result could depend on the platform. Its digest is
// pinned, so its rules must stay as they are.
#pragma once

#include <cstdint>
#include <weft/weft.hpp>

namespace weft::test::reference {

inline constexpr std::uint64_t pinned_digest = 0x2430856fc0a94e11;

/// Fills the world, and runs the first tick.
void begin(World& world, const DynamicSchedule& rules, Executor& executor);
/// Runs the rest, and rolls back on the way.
void go_on(World& world, const DynamicSchedule& rules, Executor& executor);

DynamicSchedule make_rules(const ScheduleOptions& options = {});

/// Of the ids and the bits of the values that the rules compute, in the order of a pass.
std::uint64_t digest_of(const Snapshot& world);

}  // namespace weft::test::reference
