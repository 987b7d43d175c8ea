// What scripts/soak varies, through the environment.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace weft::test {

inline std::uint64_t setting(const char* variable, std::uint64_t usual) {
  const char* given = std::getenv(variable);
  return given != nullptr ? std::stoull(given) : usual;
}

/// How many times the usual number of cases a test tries.
inline std::uint64_t effort() { return setting("WEFT_EFFORT", 1); }

}  // namespace weft::test
