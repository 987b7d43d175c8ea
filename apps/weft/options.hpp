#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>
#include <weft/persist/options.hpp>

namespace command {

enum class Status : std::uint8_t {
  success,
  no,  ///< `diff` found a difference, or `verify` a bad file.
  usage,
  file,
  invalid,
};

struct Options {
  Status (*run)(const Options&) = nullptr;
  std::vector<std::string> files;
  std::string output = "-";
  std::uint64_t max_bytes = weft::LoadOptions{}.max_bytes;
  bool progress = false;

  std::vector<std::string> with;
  std::vector<std::string> without;
  bool count = false;
  bool ids = false;
  std::uint64_t limit = 0;  ///< 0 is none.

  bool to_json = false;
  int compression = 1;

  std::uint16_t port = 0;
};

/// Gives the options, or the status to exit with once the help or an error has been printed.
std::variant<Options, Status> parse_options(int argc, const char* const* argv);

}  // namespace command
