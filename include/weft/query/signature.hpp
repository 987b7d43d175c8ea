// A signature as data, and what the compiled code hands to a typed loop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "weft/base/executor.hpp"
#include "weft/world/head.hpp"
#include "weft/world/tape.hpp"

namespace weft::detail {

enum class Role : std::uint8_t {
  // About the row.
  entity,
  required,
  optional,
  excluded,
  any_of,
  added,
  changed,
  // About the rest of the world.
  random,
  resource,
  lookup,
  parent,
  query,
  events_in,
  events_delayed,
  world,
  executor,
  nothing,
  // Written to a tape.
  commands,
  events_out,
  effects,
};

enum class Touch : std::uint8_t { filter, read, write, on_demand };

inline constexpr std::uint8_t no_slot = 0xff;
inline constexpr std::size_t max_columns = 32;
inline constexpr std::size_t max_terms = 250;

struct Signature;

struct EffectInfo {
  Lifetime sent;  ///< Of a `Sent`, which starts with its target.
  Lifetime effect;
  void (*unwrap)(void* effect, void* sent) noexcept;
  Lifetime value;
  /// Unless `old` is null, the value that is replaced is moved there.
  void (*apply)(void* component, const void* effects, std::size_t count, void* old);
  const Type& (*contents)() noexcept;  ///< Of an effect.
};

struct Term {
  Role role = Role::nothing;
  Touch access = Touch::filter;
  const TypeInfo* type = nullptr;
  Storage storage = Storage::table;
  std::uint8_t slot = no_slot;  ///< Its column or its tape.
  std::uint8_t parameter = 0;
  const Signature* nested = nullptr;
  const EffectInfo* effect = nullptr;
  Duty duty = no_duty;
  bool in_lanes = false;

  [[nodiscard]] constexpr bool writes() const noexcept { return access >= Touch::write; }
  /// Whether it names a component of the row.
  [[nodiscard]] constexpr bool of_row() const noexcept {
    return role >= Role::required && role <= Role::changed;
  }
  [[nodiscard]] constexpr bool demands() const noexcept {
    return role == Role::required || role == Role::added || role == Role::changed;
  }
};

/// Whether this is the last term of its parameter.
constexpr bool ends_parameter(std::span<const Term> terms, std::size_t index) noexcept {
  return index + 1 == terms.size() || terms[index + 1].parameter != terms[index].parameter;
}

struct Signature {
  const Term* data = nullptr;
  std::uint32_t size = 0;
  std::uint32_t columns = 0;
  std::uint32_t tapes = 0;
  std::uint32_t roles = 0;  ///< A bit for each role that occurs.
  bool per_row = false;
  /// Rows are picked one by one, and columns are `Batch`es rather than arrays of values.
  bool gathered = false;
  bool unversioned = false;
  bool writes_components = false;
  bool writes_resources = false;
  bool pins = false;        ///< It writes a component that it also reads from other entities.
  bool lanes = false;       ///< Some column is in lanes.
  std::uint8_t duties = 0;  ///< Of the components that it names.
  /// Tells apart those that are made at run time, which may follow each other at one address.
  std::uint64_t serial = 0;

  [[nodiscard]] constexpr std::span<const Term> terms() const noexcept { return {data, size}; }
  [[nodiscard]] constexpr bool has(Role role) const noexcept {
    return (roles >> static_cast<unsigned>(role) & 1) != 0;
  }
  /// Whether it visits parents first.
  [[nodiscard]] constexpr bool descends() const noexcept { return has(Role::parent); }
  /// Of a layout's hiding duties, those that keep it from matching.
  [[nodiscard]] constexpr std::uint8_t hidden_by(std::uint8_t hidden) const noexcept {
    return static_cast<std::uint8_t>(hidden & ~duties);
  }
  [[nodiscard]] constexpr bool filters_changes() const noexcept {
    return has(Role::added) || has(Role::changed);
  }
  [[nodiscard]] constexpr bool only_reads() const noexcept {
    return !writes_components && !writes_resources && tapes == 0;
  }
};

inline constexpr std::uint32_t batch_rows = 64;

struct Batch {
  void* values[batch_rows];
  bool written[batch_rows];
};

/// A segment is a run of rows: their count, the first one's table and row, and then the columns.
union Word {
  std::uint64_t number;
  void* pointer;
};
inline constexpr std::size_t segment_head = 2;

/// One step of a pass that visits parents first. A segment's position is then that of its first
/// visit, and its columns start at the first row of their chunk.
struct Visit {
  std::uint32_t row;
  Location parent;  ///< `none` if it has none.
};

/// Reductions fold within blocks of 256 rows.
inline constexpr std::uint32_t block_bits = 8;

/// All that a call sees besides its rows.
struct Scope {
  void* function = nullptr;
  Store* const* stores = nullptr;  ///< One for each term.
  Tape* tapes = nullptr;           ///< One for each output, and then one for a reduction.
  Source source{};
  Executor* executor = nullptr;
  bool within = false;    ///< `In` reads the last tick's events.
  void* probe = nullptr;  ///< For a kernel that times another.
  const Visit* visits = nullptr;
  bool nested = false;  ///< It reads the world as it stood when an outer pass began.
};

/// Runs rows `begin` to `end`, where they exist, of each of `count` segments.
using Kernel = void (*)(const Scope& scope, const Word* segments, std::size_t count,
                        std::size_t begin, std::size_t end);

struct Kernels {
  Kernel baseline = nullptr;
  Kernel wide = nullptr;
  /// If set, it takes one segment's head and then `count` sets of columns, each for a single row.
  /// That is quicker than a loop for each of many tiny tables.
  Kernel listed = nullptr;
};

Kernel choose(const Kernels& kernels, bool allow_wide = true) noexcept;

}  // namespace weft::detail
