#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "weft/base/config.hpp"
#include "weft/base/entity.hpp"
#include "weft/base/error.hpp"

namespace weft::detail {

inline void append_part(std::string& text, std::string_view part) {
  constexpr std::size_t longest = 300;  // A name from a file must leave room for the rest.
  text.append(part.substr(0, longest)).append(part.size() > longest ? "..." : "");
}
inline void append_part(std::string& text, std::uint64_t number) { text += std::to_string(number); }
inline void append_part(std::string& text, Entity entity) {
  if (!entity) {
    text += "null";
    return;
  }
  text.append(std::to_string(entity.index())).append("v");
  text.append(std::to_string(entity.generation()));
}

template <class... Parts>
std::string joined(const Parts&... parts) {
  std::string text;
  (append_part(text, parts), ...);
  return text;
}

template <class... Parts>
[[noreturn]] WEFT_COLD void refuse(ErrorKind kind, const Parts&... parts) {
  raise(kind, joined(parts...));
}

/// For what no Weft would have written.
template <class... Parts>
WEFT_INLINE void require(bool holds, const Parts&... parts) {
  if (!holds) [[unlikely]] {
    refuse(ErrorKind::corrupt, "the save is malformed: ", parts...);
  }
}

}  // namespace weft::detail
