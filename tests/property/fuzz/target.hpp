// A parser under test. libfuzzer.cpp searches for inputs, and fuzz_test.cpp plays those that are
// kept.
#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>
#include <weft/weft.hpp>

namespace weft::test::fuzz {

using Bytes = std::vector<std::byte>;
using Input = std::span<const std::byte>;

struct Target {
  std::string_view name;
  /// Inputs that it accepts.
  std::vector<Bytes> (*seeds)();
  /// Gives whether the input was accepted. If it throws, that is a finding.
  bool (*open)(Input input);
};

inline std::vector<Target>& targets() {
  static std::vector<Target> all;
  return all;
}

/// Lists a target, as a program starts.
struct Listed {
  explicit Listed(const Target& target) { targets().push_back(target); }
};

inline void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// False if it is refused. An input this small has no right to exhaust memory.
template <class Call>
bool accepts(const Call& call) {
  try {
    call();
    return true;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::memory) throw;
    return false;
  }
}

inline Bytes bytes_of(std::string_view text) {
  const Input bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

inline std::string_view text_of(Input input) {
  return {reinterpret_cast<const char*>(input.data()), input.size()};
}

}  // namespace weft::test::fuzz
