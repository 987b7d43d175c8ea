#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "weft/mods/options.hpp"
#include "weft/persist/options.hpp"
#include "weft/schedule/schedule.hpp"

namespace weft {
namespace detail::mods {

class ModSystem;
struct Permit;

}  // namespace detail::mods

/// A WebAssembly module, checked and ready to run. All that it keeps is in the worlds that it runs
/// in, of which there may be several. A schedule that it has joined keeps it alive.
class Mod {
 public:
  /// A module that is malformed, is past a limit or asks for more than `grants` is an `Error`.
  Mod(const std::filesystem::path& file, const ModGrants& grants, const ModOptions& options = {});
  Mod(std::span<const std::byte> module, const ModGrants& grants, const ModOptions& options = {});
  Mod(const Mod&) = delete;
  Mod& operator=(const Mod&) = delete;
  ~Mod();

  /// As the module declares it. Its types are `NAME.Type`, and in a schedule it is `mod.NAME`.
  [[nodiscard]] const std::string& name() const noexcept;

  /// Lists its systems, together, after those that are there. An earlier version is replaced
  /// where it is. Two mods of one name are an `Error`.
  void join(DynamicSchedule& schedule) const;
  /// False if it was not there. Its data stays in the worlds.
  bool leave(DynamicSchedule& schedule) const;

  /// Makes its types known, ahead of a load. Values that the world has in the layout of another
  /// version of the mod are converted, as by a save and a load.
  LoadReport declare(World& world) const;

  /// Takes another version, also in the schedule if it is there, and acts as `declare` and
  /// `enable`. Components and resources stay, and static variables start afresh unless the module
  /// is the same. If it fails, the old version goes on.
  LoadReport reload(const std::filesystem::path& file, World& world, DynamicSchedule& schedule);
  LoadReport reload(std::span<const std::byte> module, World& world, DynamicSchedule& schedule);

  /// Why it is disabled in this world. Empty if it is not.
  [[nodiscard]] std::string fault(const World& world) const;
  /// Lets it run again after a fault.
  void enable(World& world) const;

  /// In its last turn in any world, up to the fault if there was one.
  [[nodiscard]] std::uint64_t fuel_used() const noexcept;

 private:
  Mod(const ModGrants& grants, const ModOptions& options);

  std::shared_ptr<const detail::mods::Permit> permit_;
  std::shared_ptr<detail::mods::ModSystem> system_;
};

}  // namespace weft
