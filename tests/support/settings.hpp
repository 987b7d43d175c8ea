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

/// For a test that takes seeds in turn.
inline std::uint64_t first_seed() { return setting("WEFT_SEED", 1); }

}  // namespace weft::test
