#include "common/mods.hpp"

#include <algorithm>
#include <iostream>
#include <stdexcept>

namespace apps {
namespace {

namespace fs = std::filesystem;

/// A linker may take the file away for a moment.
fs::file_time_type written(const fs::path& file, fs::file_time_type otherwise) {
  std::error_code missing;
  const fs::file_time_type time = fs::last_write_time(file, missing);
  return missing ? otherwise : time;
}

const weft::ModEngine& engine_named(const std::string& name) {
  if (name != "v8") return weft::interpreter_engine();
#if defined(WEFT_APPS_HAVE_V8)
  return weft::v8_engine();
#else
  throw std::runtime_error("this program was built without V8; set WEFT_V8_ROOT, and build again");
#endif
}

}  // namespace

Mods::Mods(const ModFlags& flags, const weft::ModGrants& grants, const weft::ModLimits& limits) {
  for (const fs::path file : flags.files) {
    const weft::ModOptions options{&engine_named(flags.engine), limits};
    mods_.push_back({file, written(file, {}), std::make_shared<weft::Mod>(file, grants, options)});
  }
}

void Mods::join(weft::DynamicSchedule& schedule) const {
  for (const Loaded& loaded : mods_) loaded.mod->join(schedule);
}

void Mods::declare(weft::World& world) const {
  for (const Loaded& loaded : mods_) loaded.mod->declare(world);
}

bool Mods::have_changed() const {
  return std::ranges::any_of(mods_, [](const Loaded& loaded) {
    return written(loaded.file, loaded.written) != loaded.written;
  });
}

bool Mods::reload(weft::World& world, weft::DynamicSchedule& schedule) {
  bool reloaded = false;
  for (Loaded& loaded : mods_) {
    const fs::file_time_type now = written(loaded.file, loaded.written);
    if (std::exchange(loaded.written, now) == now) continue;
    try {
      for (const std::string& field : loaded.mod->reload(loaded.file, world, schedule).unknown) {
        std::cerr << "the new version has no " << field << '\n';
      }
      std::cout << "reloaded " << loaded.file.string() << '\n' << std::flush;
      reloaded = true;
    } catch (const weft::Error& error) {
      std::cerr << error.what() << '\n';
    }
  }
  return reloaded;
}

}  // namespace apps
