#pragma once

#include <string>
#include <string_view>

namespace weft::detail {

/// A stranger's text as one short line of ASCII, which can do nothing to a terminal.
inline std::string printable(std::string_view text) {
  constexpr std::size_t longest = 256;
  std::string line(text.substr(0, longest));
  for (char& letter : line) {
    if (letter < ' ' || letter > '~') letter = '?';
  }
  return line;
}

}  // namespace weft::detail
