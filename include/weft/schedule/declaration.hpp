// `World::declare` for a schedule or a module.
#pragma once

#include <concepts>
#include <span>

#include "weft/schedule/schedule.hpp"

namespace weft::detail {

/// The systems that have state or hooks, and the types that any of them names.
void declare_entries(WorldHead& world, std::span<const Entry> entries);

template <class Group>
  requires requires { typename Group::ModuleItems; }
struct Declaration<Group> {
  static void make(WorldHead& world) { declare_entries(world, entries_of<Group>); }
};

template <class... Items>
Systems<Items...> listed_in(const Schedule<Items...>& schedule);

template <std::derived_from<ScheduleBase> S>
struct Declaration<S> {
  static void make([[maybe_unused]] WorldHead& world) {
    constexpr bool sealed = requires(const S& schedule) { detail::listed_in(schedule); };
    static_assert(sealed,
                  "weft: a DynamicSchedule's type does not list its systems; declare those, or a "
                  "Module of them");
    if constexpr (sealed) Declaration<decltype(detail::listed_in(std::declval<S&>()))>::make(world);
  }
};

}  // namespace weft::detail
