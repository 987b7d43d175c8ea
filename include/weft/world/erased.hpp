// For extensions whose components are chosen at run time: changes with no C++ types in them.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "weft/world/head.hpp"

namespace weft::detail {

using TypeSpan = std::span<const TypeInfo* const>;

/// As `World::spawn`, `add` and `remove`. Values are moved from, and must not be in the world. A
/// repeated type is an `Error`.
Entity spawn_erased(WorldHead& world, TypeSpan types, void* const* values);
bool add_erased(WorldHead& world, Entity entity, TypeSpan types, void* const* values);
bool remove_erased(WorldHead& world, Entity entity, TypeSpan types);

/// As `stored_for`, but as the value stood when the running pass began.
const std::byte* stored_at_start(const State& state, const Store& store, Entity entity) noexcept;

/// Fails during a pass, a hook or a tick, naming `call`.
void require_between_ticks(WorldHead& world, std::string_view call);

/// Keeps the descriptors that `known_types` gives, after their last world has gone.
std::shared_ptr<const void> keep_known_types(const State& state);

/// While it is superseded, a world of the family that has another type of its name finds that.
void set_superseded(WorldHead& world, const TypeInfo& type, bool superseded);

}  // namespace weft::detail
