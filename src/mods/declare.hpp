#pragma once

#include "mods/mod_system.hpp"
#include "weft/persist/options.hpp"

namespace weft::detail::mods {

/// As `Mod::declare`.
LoadReport declare_mod(World& world, const ModSystem& system);

}  // namespace weft::detail::mods
