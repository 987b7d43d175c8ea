#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "common/mods.hpp"

namespace swarm {

inline constexpr std::uint64_t default_headless_ticks = 600;

struct Options {
  /// With `load` it may be empty: whichever the save is of.
  std::string scene;
  std::optional<std::string> scene_file = {};
  std::optional<std::string> load = {};
  std::optional<std::string> save = {};
  bool headless = false;
  bool cluster = false;
  std::size_t entities = 1;
  std::optional<std::uint64_t> ticks;
  std::size_t threads = 1;
  std::uint64_t seed = 1;
  std::size_t history_mebibytes = 1024;
  std::optional<std::string> screenshot;
  std::optional<std::uint16_t> inspect = {};
  apps::ModFlags mods = {};
};

/// Gives the options, or the status to exit with once the help or an error has been printed.
std::variant<Options, int> parse_options(int argc, const char* const* argv);

}  // namespace swarm
