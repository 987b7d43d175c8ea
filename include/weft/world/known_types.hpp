// Finding a world's types by the names that saves use.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "weft/base/type.hpp"
#include "weft/base/type_list.hpp"
#include "weft/world/head.hpp"

namespace weft::detail {

void declare(WorldHead& world, const TypeInfo& type);

template <class... Ts>
void declare_types(WorldHead& world, TypeList<Ts...> /*types*/) {
  (declare(world, type_info<Ts>), ...);
}

/// A compiler's name for a type, as every compiler would give it.
std::string portable_name(std::string_view name);

/// The name from `WEFT_REFLECT` or `Traits`, or else the portable one.
std::string saved_name(const TypeInfo& type);

/// Every type that the state has met. The descriptors are the family's own copies: they last as
/// long as it does, and stand for their types in any call on one of its worlds.
std::vector<const TypeInfo*> known_types(const State& state);

/// The one of those with this saved name, or else with this alias. Null if there is none, and an
/// `Error` if there are two.
const TypeInfo* find_known(const State& state, std::string_view name);

}  // namespace weft::detail
