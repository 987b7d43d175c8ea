#include "options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <iostream>
#include <system_error>
#include <thread>
#include <utility>

#include "common/command_line.hpp"
#include "scenes/catalogue.hpp"

namespace swarm {
namespace {

constexpr std::size_t most_threads = 256;

bool is_built_in(const std::string& scene) { return std::ranges::count(scene_names(), scene) != 0; }

std::string check_scene(const std::string& scene) {
  std::error_code ignored;
  if (is_built_in(scene) || std::filesystem::exists(scene, ignored)) return {};
  std::string choices;
  for (const std::string& name : scene_names()) {
    choices += name + ", ";
  }
  return "expected " + choices + "or a JSON file, and there is no file '" + scene + "'";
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
      "The last line printed is the hash of the final world, the same for any --threads.");

  const CLI::Option* scene =
      app.add_option("--scene", options.scene,
                     "What to simulate: flock, particles, or a file of birds and hawks")
          ->check(check_scene)
          ->type_name("NAME|FILE.json")
          ->capture_default_str();
  app.add_option("--load", options.load, "Go on from a save")->type_name("FILE");
  app.add_option("--save", options.save, "Save the final world")->type_name("FILE");
  app.add_flag("--headless", options.headless, "Open no window, and run as fast as possible");
  std::string defaults;
  for (const std::string& name : scene_names()) {
    defaults += (defaults.empty() ? "" : ", ") + std::to_string(default_entities(name));
    defaults += " for " + name;
  }
  const CLI::Option* entities =
      apps::add_number(app, "--entities", options.entities, 1, 100'000'000,
                       "How many entities (default: " + defaults + ")");
  apps::add_number(app, "--ticks", options.ticks, 0, apps::unlimited,
                   "Run N ticks (default: " + std::to_string(default_headless_ticks) +
                       " headless, never in a window)");
  apps::add_number(app, "--threads", options.threads, 1, most_threads,
                   "How many threads run a tick")
      ->capture_default_str();
  apps::add_number(app, "--seed", options.seed, 0, apps::unlimited, "Decides the whole run")
      ->capture_default_str();
  apps::add_number(app, "--history", options.history_mebibytes, 0, 1U << 20U,
                   "MiB for the world and its past together; 0 turns rewinding off")
      ->capture_default_str();
  app.add_option("--screenshot", options.screenshot, "Save a picture of the final world")
      ->type_name("FILE.png");
  apps::add_inspect_option(app, options.inspect);
  apps::add_mod_options(app, options.mods);
  app.add_flag("--cluster", options.cluster,
               "Be one rank under mpirun. --save and --load then take a folder")
      ->needs("--headless")
      ->excludes("--inspect", "--mod", "--screenshot");
  app.callback([&] {
    if (options.load && !is_built_in(options.scene)) {
      throw CLI::ExcludesError("--load", "--scene FILE.json");
    }
  });

  if (const std::optional<int> status = apps::parse(app, argc, argv)) return *status;
  if (!is_built_in(options.scene)) {
    options.scene_file = std::exchange(options.scene, scene_names().front());
  }
  if (entities->count() == 0) {
    options.entities = default_entities(options.scene);
  } else if (options.load || options.scene_file) {
    std::cerr << "weft-swarm: the file decides the entities, so --entities has no effect\n";
  }
  if (options.load && app.count("--seed") != 0) {
    std::cerr << "weft-swarm: the save has its own seed, so --seed has no effect\n";
  }
  if (options.cluster && app.count("--threads") == 0) options.threads = 1;
  if (options.load && scene->count() == 0 && !options.cluster) {
    options.scene.clear();
  }
  return options;
}

}  // namespace swarm
