#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>
#include <weft/mods.hpp>

namespace apps {

struct ModFlags {
  std::vector<std::string> files = {};
  std::string engine = "interpreter";
};

/// The mods that a command line names. What goes wrong with one is printed to the standard error.
class Mods {
 public:
  Mods() = default;
  /// Throws if one cannot be loaded.
  Mods(const ModFlags& flags, const weft::ModGrants& grants, const weft::ModLimits& limits = {});

  [[nodiscard]] bool empty() const { return mods_.empty(); }
  void join(weft::DynamicSchedule& schedule) const;
  void declare(weft::World& world) const;

  [[nodiscard]] bool have_changed() const;
  /// Reloads those whose files have changed. True if any then runs a new version.
  bool reload(weft::World& world, weft::DynamicSchedule& schedule);

 private:
  struct Loaded {
    std::filesystem::path file;
    std::filesystem::file_time_type written;
    std::shared_ptr<weft::Mod> mod;
  };

  std::vector<Loaded> mods_;
};

}  // namespace apps
