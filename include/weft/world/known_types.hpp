// Finding a world's types by the names that saves use.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "weft/base/type.hpp"
#include "weft/base/type_list.hpp"
#include "weft/storage/ties.hpp"
#include "weft/world/head.hpp"

namespace weft::detail {

/// `relation` is null if the type cannot be one.
void declare(WorldHead& head, const TypeInfo& type, const RelationInfo* relation,
             InstallHooks system_hooks);

template <class T>
constexpr const RelationInfo* relation_if_possible() noexcept {
  if constexpr (type_info<T>.copyable) {
    return &relation_info<T>;
  } else {
    return nullptr;
  }
}

/// Defined by the schedule layer.
template <class S>
void install_system_hooks(WorldHead& world);

template <class T>
constexpr InstallHooks hooks_if_system() noexcept {
  if constexpr (DeclaresHooks<T> && requires { &T::each; }) {
    return &install_system_hooks<T>;
  } else {
    return nullptr;
  }
}

/// The schedule layer specialises it for groups of systems.
template <class T>
struct Declaration {
  static void make(WorldHead& world) {
    declare(world, type_info<T>, relation_if_possible<T>(), hooks_if_system<T>());
  }
};

template <class... Ts>
void declare_types([[maybe_unused]] WorldHead& world, TypeList<Ts...> /*types*/) {
  (Declaration<Ts>::make(world), ...);
}

/// A compiler's name for a type, as every compiler would give it.
std::string portable_name(std::string_view name);

/// The name from `WEFT_REFLECT` or `Traits`, or else the portable one. That of a system made from a
/// lambda ends in its label.
std::string saved_name(const TypeInfo& type);

/// Every type that the state has met. The descriptors are the family's own copies: they last as
/// long as it does, and stand for their types in any call on one of its worlds.
std::vector<const TypeInfo*> known_types(const State& state);

/// The one of those with this saved name, or else with this alias. Null if there is none, and an
/// `Error` if there are two.
const TypeInfo* find_known(const State& state, std::string_view name);

/// For one of those types. Null unless it has been declared, or used as a relation.
const RelationInfo* find_relation(const TypeInfo& known) noexcept;

/// Makes the world know `Name`, `Uuid`, `Prefab` and `Disabled`.
void declare_built_in_types(WorldHead& world);

/// Stops a world from installing the hooks that types and systems declare, for one that is only a
/// scratch pad. Call it before the world meets a type.
void forgo_declared_hooks(WorldHead& world);

}  // namespace weft::detail
