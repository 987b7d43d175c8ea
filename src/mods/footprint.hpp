#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "mods/manifest.hpp"
#include "runtime/ready.hpp"

namespace weft::detail::mods {

/// Foresees the tables and the memory that a turn's commands will take, before any is applied.
class Footprint {
 public:
  Footprint(const State& state, const Manifest& manifest, const ModLimits& limits);

  /// Null for a spawn. It faults if that passes a limit.
  void change(Entity entity, std::span<const runtime::Given> components, bool adds);

 private:
  /// The table types of an entity or a table.
  struct Shape {
    std::uint64_t mark = 0;
    std::uint64_t own_bytes = 0;
  };

  [[nodiscard]] bool is_own(const TypeInfo& type) const noexcept;
  [[nodiscard]] Shape shape_of(const Table& table) const noexcept;
  void take(std::uint64_t bytes);

  const State& state_;
  const ModLimits& limits_;
  std::string prefix_;
  std::uint64_t bytes_ = 0;
  std::uint32_t tables_ = 0;
  std::unordered_set<std::uint64_t> marks_;
  std::unordered_map<Entity, Shape> shapes_;
  std::map<std::pair<Entity, std::uint32_t>, bool> has_;  ///< By the hash of a type.
  std::set<std::uint32_t> sparse_in_use_;
};

}  // namespace weft::detail::mods
