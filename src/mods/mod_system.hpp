#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "mods/manifest.hpp"
#include "mods/undo_log.hpp"
#include "runtime/system.hpp"

namespace weft::detail::mods {

/// One version of a mod, in a schedule. Its systems take one turn together, so that after a fault
/// all their writes can be dropped before anything else has seen them.
class ModSystem final : public runtime::System {
 public:
  ModSystem(std::unique_ptr<Sandbox> sandbox, Manifest manifest,
            std::shared_ptr<const Permit> permit);

  bool take(const runtime::Page& page) override;

  [[nodiscard]] const Manifest& manifest() const noexcept { return manifest_; }
  [[nodiscard]] std::uint64_t digest() const noexcept { return sandbox_->digest(); }
  [[nodiscard]] std::uint64_t fuel_used() const noexcept { return fuel_used_; }

  /// The world's other types of the name of one of its own, from other versions of the mod.
  [[nodiscard]] std::vector<const TypeInfo*> other_layouts(const State& state) const;
  [[nodiscard]] const void* lineage() const noexcept override { return permit_.get(); }

 private:
  /// Gives the fault, if there is one.
  std::string run_turn(World& world, const runtime::Page& page, const ModMemory& memory);

  std::unique_ptr<Sandbox> sandbox_;
  Manifest manifest_;
  std::shared_ptr<const Permit> permit_;
  UndoLog log_;
  std::mutex mutex_;  ///< One schedule may run several worlds at once.
  std::atomic<std::uint64_t> fuel_used_{0};
};

/// Whether a world has values of a type, or a table for them.
bool holds_any(const State& state, const TypeInfo& type) noexcept;

}  // namespace weft::detail::mods
