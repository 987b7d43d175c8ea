#include "scenes/catalogue.hpp"

#include <array>
#include <stdexcept>

#include "scenes/flock.hpp"
#include "scenes/particles.hpp"

namespace swarm {
namespace {

struct Entry {
  const char* name;
  std::unique_ptr<Scene> (*make)();
  std::size_t default_entities;
};

constexpr std::array entries{Entry{"flock", make_flock, 100'000},
                             Entry{"particles", make_particles, 1'000'000}};

const Entry& entry_named(const std::string& name) {
  for (const Entry& entry : entries) {
    if (name == entry.name) {
      return entry;
    }
  }
  throw std::invalid_argument("there is no scene named " + name);
}

}  // namespace

std::vector<std::string> scene_names() {
  std::vector<std::string> names;
  names.reserve(entries.size());
  for (const Entry& entry : entries) {
    names.emplace_back(entry.name);
  }
  return names;
}

std::unique_ptr<Scene> make_scene(const std::string& name) { return entry_named(name).make(); }

std::size_t default_entities(const std::string& name) { return entry_named(name).default_entities; }

}  // namespace swarm
