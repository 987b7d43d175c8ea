// What a mod keeps between ticks beside its own types. It is a resource, so it is saved, hashed,
// inspected and rolled back with the world.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "weft/world/world.hpp"

namespace weft::detail::mods {

inline constexpr std::size_t block_bytes = 256;

/// How an instance differs from what its declarations left. With no pages, it does not.
struct ModMemory {
  std::uint32_t pages = 0;
  std::vector<std::uint8_t> globals = {};
  std::vector<std::uint32_t> blocks = {};
  std::vector<std::uint8_t> bytes = {};  ///< Those of each block.

  bool operator==(const ModMemory&) const = default;
};
WEFT_REFLECT(ModMemory, pages, globals, blocks, bytes);

struct ModState {
  std::string name;
  std::uint64_t code = 0;  ///< A digest. Another version of the mod starts afresh.
  std::string fault = {};
  ModMemory memory = {};
};
WEFT_REFLECT(ModState, name, code, fault, memory);

struct ModStates {
  std::vector<ModState> mods;  ///< Ordered by name.
};
WEFT_REFLECT(ModStates, mods);

}  // namespace weft::detail::mods

template <>
struct weft::Traits<weft::detail::mods::ModStates> {
  static constexpr std::string_view name = "weft::Mods";
};

namespace weft::detail::mods {

/// Null if this version of the mod has left nothing in the world.
inline const ModState* find_state(const World& world, std::string_view name, std::uint64_t code) {
  const auto* all = world.find_resource<ModStates>();
  if (all == nullptr) return nullptr;
  const auto found = std::ranges::find(all->mods, name, &ModState::name);
  return found == all->mods.end() || found->code != code ? nullptr : &*found;
}

inline ModState& own_state(World& world, const std::string& name, std::uint64_t code) {
  auto* all = world.find_resource<ModStates>();
  std::vector<ModState>& mods = (all != nullptr ? *all : world.set_resource(ModStates{})).mods;
  auto found = std::ranges::find(mods, name, &ModState::name);
  if (found == mods.end()) {
    found =
        mods.insert(std::ranges::find_if(mods, [&](auto& mod) { return mod.name > name; }), {name});
  }
  if (found->code != code) *found = {name, code};
  return *found;
}

}  // namespace weft::detail::mods
