#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdint>
#include <string>
#include <system_error>

namespace apps {

/// Decimal digits only. CLI11 alone would wrap -1 around and read 010 as octal.
inline CLI::Validator whole_number(std::uint64_t lowest, std::uint64_t highest) {
  const auto check = [=](std::string& text) -> std::string {
    std::uint64_t value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc() || stop != end || value < lowest || value > highest) {
      return "expected a whole number from " + std::to_string(lowest) + " to " +
             std::to_string(highest) + ", not '" + text + "'";
    }
    text = std::to_string(value);
    return {};
  };
  return {check, ""};
}

}  // namespace apps
