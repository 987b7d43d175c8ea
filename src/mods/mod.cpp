#include "weft/mods/mod.hpp"

#include "mods/declare.hpp"
#include "mods/mod_system.hpp"
#include "weft/persist/image.hpp"
#include "weft/persist/save.hpp"
#include "weft/world/draft.hpp"

namespace weft {
namespace detail::mods {
namespace {

using SharedPermit = std::shared_ptr<const Permit>;

/// `source` is for the error.
template <class Read>
std::shared_ptr<ModSystem> load_mod(const std::string& source, const SharedPermit& permit,
                                    const Read& read) {
  try {
    auto sandbox = std::make_unique<Sandbox>(read(), permit->options);
    Manifest manifest = read_manifest(*sandbox, *permit);
    return runtime::make_counted<ModSystem>(std::move(sandbox), std::move(manifest), permit);
  } catch (const Error& error) {
    raise(error.kind(),
          joined("cannot load the mod", source.empty() ? "" : " ", source, ": ") + error.what());
  }
}

std::shared_ptr<ModSystem> load_mod(std::span<const std::byte> module, const SharedPermit& permit) {
  return load_mod("", permit, [&] { return module; });
}

std::shared_ptr<ModSystem> load_mod(const std::filesystem::path& file, const SharedPermit& permit) {
  return load_mod(file.string(), permit, [&] {
    std::error_code unknown;
    const std::uint64_t most = permit->options.limits.module_bytes;
    if (std::filesystem::file_size(file, unknown) > most && !unknown) {
      refuse(ErrorKind::limit, "it has more than ", most, " bytes (ModLimits::module_bytes)");
    }
    return read_file(file, most);
  });
}

LoadReport succeed(std::shared_ptr<ModSystem>& current, std::shared_ptr<ModSystem> fresh,
                   World& world, DynamicSchedule& schedule) {
  admit_load(head_of(world), "Mod::reload");
  if (fresh->name() != current->name()) {
    refuse(ErrorKind::misuse, "cannot reload the mod ", current->manifest().name,
           " from a module named ", fresh->manifest().name);
  }
  const DynamicSchedule before = schedule;
  if (const runtime::System* listed = find_version(schedule, *current)) {
    add_system(schedule, *fresh, listed);
  }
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
  system_ = mods::load_mod(file, permit_);
}

Mod::Mod(std::span<const std::byte> module, const ModGrants& grants, const ModOptions& options)
    : Mod(grants, options) {
  system_ = mods::load_mod(module, permit_);
}

Mod::~Mod() = default;

const std::string& Mod::name() const noexcept { return system_->manifest().name; }

void Mod::join(DynamicSchedule& schedule) const {
  add_system(schedule, *system_, find_version(schedule, *system_));
}

bool Mod::leave(DynamicSchedule& schedule) const {
  const detail::runtime::System* listed = find_version(schedule, *system_);
  return listed != nullptr && detail::runtime::remove_system(schedule, listed->entry());
}

LoadReport Mod::declare(World& world) const { return mods::declare_mod(world, *system_); }

LoadReport Mod::reload(const std::filesystem::path& file, World& world, DynamicSchedule& schedule) {
  LoadReport report = mods::succeed(system_, mods::load_mod(file, permit_), world, schedule);
  enable(world);
  return report;
}

LoadReport Mod::reload(std::span<const std::byte> module, World& world, DynamicSchedule& schedule) {
  LoadReport report = mods::succeed(system_, mods::load_mod(module, permit_), world, schedule);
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
