// What a mod declares, as the host has checked and granted it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "mods/sandbox.hpp"
#include "runtime/terms.hpp"

namespace weft::detail::mods {

/// The numbers are those of <weft/guest.h>.
enum Permission : std::uint32_t {
  may_read = 1,
  may_write = 2,
  may_receive = 4,
  may_emit = 8,
  may_spawn = 16,
  may_destroy = 32,
  if_granted = 64,
};

/// What the host allows.
struct Permit {
  struct Granted {
    const TypeInfo* type;
    std::uint32_t permissions;
  };

  std::vector<Granted> types;
  std::uint32_t permissions;
  std::vector<ValueRule> rules;
  ModOptions options;
};

/// A `weft_page`, and then the address of each column.
struct PageHead {
  std::uint32_t rows;
  std::uint32_t columns_address;
  std::uint64_t tick;
  std::uint64_t seed;
  std::uint32_t columns[runtime::max_needs + 1];
};

struct Manifest {
  struct KnownType {
    runtime::ViewPointer view;
    std::uint32_t permissions;
    bool own;
    std::vector<ValueRule> rules;
  };
  struct System {
    static constexpr std::size_t entities = ~std::size_t{0};

    std::string name;
    std::uint32_t function;
    std::unique_ptr<runtime::Terms> terms;  ///< Null if it runs once.
    std::vector<std::size_t> columns;       ///< For each of the mod's terms: a need, or `entities`.
    std::vector<std::uint32_t> ids;         ///< For each need, of its type.
    std::size_t most_rows;
  };

  /// Faults unless the mod has such a type, with these permissions. `deed` is for that.
  [[nodiscard]] const KnownType& type(std::uint32_t id, std::uint32_t wanted,
                                      std::string_view deed) const;

  std::string name;
  Range page;
  std::vector<KnownType> types;  ///< From the id 1 on.
  std::vector<System> systems;
  std::vector<std::string> after;
  std::vector<std::string> before;
  std::uint32_t permissions = 0;
};

/// Runs the mod's declarations. A fault or a refusal is an `Error`.
Manifest read_manifest(Sandbox& sandbox, const Permit& permit);

}  // namespace weft::detail::mods
