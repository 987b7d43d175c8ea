#include "mods/engine.hpp"

#include <utility>

#include "persist/refuse.hpp"

namespace weft::detail::mods {

Trap classify_trap(std::string_view message) noexcept {
  constexpr std::pair<std::string_view, Trap> words[] = {
      {"unreachable", Trap::unreachable}, {"table", Trap::pointer},
      {"signature", Trap::pointer},       {"null function", Trap::pointer},
      {"out of bounds", Trap::bounds},    {"by zero", Trap::arithmetic},
      {"integer", Trap::arithmetic},      {"unrepresentable", Trap::arithmetic}};
  for (const auto& [word, trap] : words) {
    if (message.find(word) != message.npos) return trap;
  }
  return Trap::other;
}

void fail_in_engine(std::string_view why) {
  refuse(ErrorKind::corrupt, "the engine cannot run it: ", why);
}

}  // namespace weft::detail::mods
