#include "weft/mods/mod.hpp"

#include <algorithm>

#include "mods/mod_system.hpp"
#include "weft/persist/image.hpp"
#include "weft/persist/save.hpp"
#include "weft/world/draft.hpp"
#include "weft/world/erased.hpp"

namespace weft {
namespace detail::mods {
namespace {

/// `source` is for the error.
template <class Read>
std::shared_ptr<ModSystem> load_mod(const std::string& source, const Permit& permit,
                                    const Read& read) {
  try {
    auto sandbox = std::make_unique<Sandbox>(read(), permit.options);
    Manifest manifest = read_manifest(*sandbox, permit);
    return runtime::make_counted<ModSystem>(std::move(sandbox), std::move(manifest));
  } catch (const Error& error) {
    raise(error.kind(),
          joined("cannot load the mod", source.empty() ? "" : " ", source, ": ") + error.what());
  }
}

std::shared_ptr<ModSystem> load_mod(std::span<const std::byte> module, const Permit& permit) {
  return load_mod("", permit, [&] { return module; });
}

std::shared_ptr<ModSystem> load_mod(const std::filesystem::path& file, const Permit& permit) {
  return load_mod(file.string(), permit, [&] {
    std::error_code unknown;
    const std::uint64_t most = permit.options.limits.module_bytes;
    if (std::filesystem::file_size(file, unknown) > most && !unknown) {
      refuse(ErrorKind::limit, "it has more than ", most, " bytes (ModLimits::module_bytes)");
    }
    return read_file(file, most);
  });
}

struct Succession {
  const TypeInfo* old;  ///< Null if the world has no other type of this name.
  const TypeInfo* fresh;
};

LoadReport declare_mod(World& world, const ModSystem& system) {
  WorldHead& head = head_of(world);
  world.declare<ModStates>();
  std::vector<Succession> successions;
  bool converts = std::ranges::any_of(system.outdated, [&](const runtime::ViewPointer& old) {
    return holds_any(head.state, old->type());
  });
  for (const Manifest::KnownType& type : system.manifest().types) {
    const TypeInfo& fresh = type.view->type();
    if (!type.own) detail::declare(head, fresh, nullptr, nullptr);
    if (!type.own) continue;
    const TypeInfo* old = find_known(head.state, type.view->name());
    if (old != nullptr && same_type(*old->name, *fresh.name)) continue;
    if (old != nullptr && old->keeper == nullptr) {
      refuse(ErrorKind::misuse, "the host has a type named ", type.view->name(),
             ", as the mod has");
    }
    successions.push_back({old, &fresh});
    converts = converts || (old != nullptr && holds_any(head.state, *old));
  }
  const auto take_names = [&](bool forward) {
    for (const Succession& each : successions) {
      set_superseded(head, *each.fresh, !forward);
      if (each.old != nullptr) set_superseded(head, *each.old, forward);
    }
  };
  const std::vector<std::byte> saved =
      converts ? to_bytes(world.snapshot()) : std::vector<std::byte>();
  try {
    take_names(true);
    return converts ? load_bytes(world, saved, {.max_bytes = ~std::uint64_t{0} >> 8})
                    : LoadReport();
  } catch (...) {
    take_names(false);
    throw;
  }
}

/// Lists the layouts that the new version has changed.
void note_outdated(ModSystem& fresh, const ModSystem& old) {
  std::vector<runtime::ViewPointer> earlier = old.outdated;
  for (const Manifest::KnownType& type : old.manifest().types) earlier.push_back(type.view);
  for (const runtime::ViewPointer& view : earlier) {
    const auto is_alike = [&](const runtime::ViewPointer& other) {
      return same_type(*other->type().name, *view->type().name);
    };
    const auto replaces = [&](const Manifest::KnownType& type) {
      return type.view->name() == view->name() && !is_alike(type.view);
    };
    if (std::ranges::any_of(fresh.manifest().types, replaces) &&
        std::ranges::none_of(fresh.outdated, is_alike)) {
      fresh.outdated.push_back(view);
    }
  }
}

LoadReport succeed(std::shared_ptr<ModSystem>& current, std::shared_ptr<ModSystem> fresh,
                   World& world, DynamicSchedule& schedule) {
  admit_load(head_of(world), "Mod::reload");
  if (fresh->name() != current->name()) {
    refuse(ErrorKind::misuse, "cannot reload the mod ", current->manifest().name,
           " from a module named ", fresh->manifest().name);
  }
  note_outdated(*fresh, *current);
  const DynamicSchedule before = schedule;
  add_system(schedule, *fresh, current.get());
  try {
    LoadReport report = declare_mod(world, *fresh);
    current = std::move(fresh);
    return report;
  } catch (const Error& error) {
    schedule = before;
    raise(error.kind(),
          joined("cannot reload the mod ", current->manifest().name, ": ") + error.what());
  } catch (...) {
    schedule = before;
    throw;
  }
}

}  // namespace
}  // namespace detail::mods

namespace mods = detail::mods;

Mod::Mod(const ModGrants& grants, const ModOptions& options) {
  mods::Permit permit{
      {},
      (grants.spawn_ ? mods::may_spawn : 0U) | (grants.destroy_ ? mods::may_destroy : 0U),
      grants.rules_,
      options};
  for (const ModGrants::Grant& grant : grants.types_) {
    const std::uint32_t writing = grant.write ? mods::may_write | mods::may_emit : 0U;
    permit.types.push_back({grant.type, mods::may_read | mods::may_receive | writing});
  }
  permit_ = std::make_shared<mods::Permit>(std::move(permit));
}

Mod::Mod(const std::filesystem::path& file, const ModGrants& grants, const ModOptions& options)
    : Mod(grants, options) {
  system_ = mods::load_mod(file, *permit_);
}

Mod::Mod(std::span<const std::byte> module, const ModGrants& grants, const ModOptions& options)
    : Mod(grants, options) {
  system_ = mods::load_mod(module, *permit_);
}

Mod::~Mod() = default;

const std::string& Mod::name() const noexcept { return system_->manifest().name; }

void Mod::join(DynamicSchedule& schedule) const { add_system(schedule, *system_, system_.get()); }

bool Mod::leave(DynamicSchedule& schedule) const {
  return detail::runtime::remove_system(schedule, system_->entry());
}

LoadReport Mod::declare(World& world) const { return mods::declare_mod(world, *system_); }

LoadReport Mod::reload(const std::filesystem::path& file, World& world, DynamicSchedule& schedule) {
  LoadReport report = mods::succeed(system_, mods::load_mod(file, *permit_), world, schedule);
  enable(world);
  return report;
}

LoadReport Mod::reload(std::span<const std::byte> module, World& world, DynamicSchedule& schedule) {
  LoadReport report = mods::succeed(system_, mods::load_mod(module, *permit_), world, schedule);
  enable(world);
  return report;
}

std::string Mod::fault(const World& world) const {
  const mods::ModState* state = mods::find_state(world, name(), system_->digest());
  return state == nullptr ? std::string() : state->fault;
}

void Mod::enable(World& world) const {
  if (!fault(world).empty()) mods::own_state(world, name(), system_->digest()).fault.clear();
}

std::uint64_t Mod::fuel_used() const noexcept { return system_->fuel_used(); }

}  // namespace weft
