#include "options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <limits>
#include <system_error>
#include <thread>

#include "scenes/catalogue.hpp"

namespace swarm {
namespace {

constexpr std::size_t most_threads = 256;
constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// Decimal digits only. CLI11 alone would wrap -1 around and read 010 as octal.
CLI::Validator whole_number(std::uint64_t lowest, std::uint64_t highest) {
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

}  // namespace

std::variant<Options, int> parse_options(int argc, const char* const* argv) {
  Options options;
  options.scene = scene_names().front();
  options.threads = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, most_threads);

  CLI::App app("A flock, or a million particles, in a window where time can run backwards.",
               "weft-swarm");
  app.footer(
      "In the window, hold R or the left arrow to rewind; Space pauses and Escape quits.\n"
      "The last line printed is a digest of the final world, the same for any --threads.");
  app.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
    return std::string("weft-swarm: ") + error.what() + "\nRun with --help for the options.\n";
  });
  const auto add_number = [&](const char* name, auto& value, std::uint64_t lowest,
                              std::uint64_t highest, const std::string& description) {
    return app.add_option(name, value, description)
        ->transform(whole_number(lowest, highest))
        ->type_name("N");
  };

  app.add_option("--scene", options.scene, "What to simulate")
      ->check(CLI::IsMember(scene_names()))
      ->type_name("NAME")
      ->capture_default_str();
  app.add_flag("--headless", options.headless, "Open no window, and run as fast as possible");
  std::string defaults;
  for (const std::string& scene : scene_names()) {
    defaults += (defaults.empty() ? "" : ", ") + std::to_string(default_entities(scene));
    defaults += " for " + scene;
  }
  const CLI::Option* entities = add_number("--entities", options.entities, 1, 100'000'000,
                                           "How many entities (default: " + defaults + ")");
  add_number("--ticks", options.ticks, 0, unlimited,
             "Stop after N ticks (default: " + std::to_string(default_headless_ticks) +
                 " headless, never in a window)");
  add_number("--threads", options.threads, 1, most_threads, "How many threads run a tick")
      ->capture_default_str();
  add_number("--seed", options.seed, 0, unlimited, "Decides the whole run")->capture_default_str();
  add_number("--history", options.history_mebibytes, 0, 1U << 20U,
             "MiB for the world and its past together; 0 turns rewinding off")
      ->capture_default_str();
  app.add_option("--screenshot", options.screenshot, "Save a picture of the final world")
      ->type_name("FILE.png");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (entities->count() == 0) {
    options.entities = default_entities(options.scene);
  }
  return options;
}

}  // namespace swarm
