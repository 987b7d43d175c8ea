// For an extension that makes a world one part of a larger one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "weft/world/commands.hpp"
#include "weft/world/head.hpp"

namespace weft::detail {

struct Signature;
struct SystemInfo;
struct Term;

/// Called on the tick's thread, outside passes. Ticks with none pay a test for each call.
class Partition {
 public:
  /// One member of one system.
  struct Caller {
    const SystemInfo& system;
    const Signature& signature;
  };

  Partition() = default;
  Partition(const Partition&) = delete;
  Partition& operator=(const Partition&) = delete;

  /// Before a member runs, and once its events and commands have been delivered.
  virtual void before(const Caller& caller) = 0;
  virtual void after(const Caller& caller) = 0;

  /// Gets what a member has output for a term, or for none its reduction. If it gives true, what
  /// it has put on `merged` takes the place of that.
  virtual bool share(const Caller& caller, const Term* term, std::span<void* const> values,
                     Tape& merged) = 0;

  /// Gets each command that is aimed at an entity. If it gives true, the command is not applied.
  virtual bool intercept(const Command& command, Entity target, void* const* values) = 0;

  /// Of a table component that is one 64-bit number, which names an entity in every part. `Random`
  /// and grids go by that instead of the handle.
  const Store* ids = nullptr;

 protected:
  ~Partition() = default;
};

/// Null for none. A world that has another is an `Error`.
void set_partition(WorldHead& world, Partition* partition);

}  // namespace weft::detail
