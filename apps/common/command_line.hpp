#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <system_error>

#include "common/mods.hpp"

namespace apps {

inline constexpr std::uint64_t unlimited = ~std::uint64_t{0};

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

template <class Number>
CLI::Option* add_number(CLI::App& app, const char* name, Number& value, std::uint64_t lowest,
                        std::uint64_t highest, const std::string& description) {
  return app.add_option(name, value, description)
      ->transform(whole_number(lowest, highest))
      ->type_name("N");
}

/// With no number, the port is 0: any that is free.
inline void add_inspect_option(CLI::App& app, std::optional<std::uint16_t>& port) {
  const auto take = [&port](std::uint16_t number) { port = number; };
  app.add_option_function<std::uint16_t>("--inspect", take,
                                         "Serve the inspector, and print its URL")
      ->transform(whole_number(0, 65535))
      ->expected(0, 1)
      ->default_str("0")
      ->option_text("[PORT]");
}

inline void add_mod_options(CLI::App& app, ModFlags& flags) {
  CLI::Option* mod =
      app.add_option("--mod", flags.files, "Run a mod; in a window, reload it when it changes")
          ->allow_extra_args(false)
          ->type_name("FILE.wasm");
  app.add_option("--engine", flags.engine, "What runs the mods")
      ->check(CLI::IsMember({"interpreter", "v8"}))
      ->capture_default_str()
      ->needs(mod);
}

/// Gives the status to exit with, if the help or an error has been printed.
inline std::optional<int> parse(CLI::App& app, int argc, const char* const* argv) {
  app.failure_message([name = app.get_name()](const CLI::App* /*app*/, const CLI::Error& error) {
    return name + ": " + error.what() + "\nRun with --help for the options.\n";
  });
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return std::nullopt;
}

}  // namespace apps
