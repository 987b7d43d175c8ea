#include "start.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <utility>
#include <weft/persist.hpp>

#include "scenes/catalogue.hpp"

namespace swarm {
namespace {

Start empty_start(const std::string& name, std::unique_ptr<Scene> scene, const Options& options) {
  Start start{name, std::move(scene), weft::World(weft::WorldOptions{.seed = options.seed})};
  start.scene->declare(start.world);
  start.mods =
      apps::Mods(options.mods, start.scene->grants(), {.page_bytes = std::size_t{2047} << 20});
  start.mods.declare(start.world);
  start.mods.join(start.scene->schedule);
  return start;
}

std::string contents_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) {
    throw std::system_error(file ? EISDIR : errno, std::generic_category(), "cannot read " + path);
  }
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

Start from_scene_file(const std::string& path, const Options& options) {
  Start start = empty_start(options.scene, make_scene(options.scene), options);
  start.name = path;
  const std::string text = contents_of(path);
  try {
    weft::spawn_scene(start.world, text);
  } catch (const weft::Error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
  start.scene->adopt(start.world);
  return start;
}

/// A save is of the first scene that knows all its types.
Start from_save(const std::string& path, const Options& options) {
  std::string refusals;
  for (const std::string& scene : scene_names()) {
    if (!options.scene.empty() && scene != options.scene) continue;
    std::optional<Start> start;
    try {
      start = empty_start(scene, make_scene(scene), options);
      weft::load(start->world, path);
    } catch (const weft::Error& error) {
      // The mods may be for another scene.
      const bool foreign = error.kind() == weft::ErrorKind::absent ||
                           (!start && error.kind() == weft::ErrorKind::misuse);
      if (!foreign || !std::filesystem::exists(path)) throw;
      refusals += "\n  not of " + scene + ": " + error.what();
      continue;
    }
    start->scene->adopt(start->world);
    return std::move(*start);
  }
  throw std::runtime_error("cannot run " + path + refusals);
}

}  // namespace

Start make_start(const Options& options) {
  if (options.load && options.cluster) {
    return empty_start(options.scene, make_scene(options.scene), options);
  }
  if (options.load) return from_save(*options.load, options);
  if (options.scene_file) return from_scene_file(*options.scene_file, options);
  return populate(make_scene(options.scene), options);
}

Start populate(std::unique_ptr<Scene> scene, const Options& options) {
  Start start = empty_start(options.scene, std::move(scene), options);
  start.scene->populate(start.world, options.entities, options.seed);
  return start;
}

}  // namespace swarm
