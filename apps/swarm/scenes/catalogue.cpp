#include "scenes/catalogue.hpp"

#include <array>
#include <stdexcept>

#include "scenes/particles.hpp"

namespace swarm {
namespace {

struct Entry {
  const char* name;
  std::unique_ptr<Scene> (*make)();
};

constexpr std::array entries{Entry{"particles", make_particles}};

}  // namespace

std::vector<std::string> scene_names() {
  std::vector<std::string> names;
  names.reserve(entries.size());
  for (const Entry& entry : entries) {
    names.emplace_back(entry.name);
  }
  return names;
}

std::unique_ptr<Scene> make_scene(const std::string& name) {
  for (const Entry& entry : entries) {
    if (name == entry.name) {
      return entry.make();
    }
  }
  throw std::invalid_argument("there is no scene named " + name);
}

}  // namespace swarm
