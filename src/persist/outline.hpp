// An outline says what a file will hold. It points at the bulk of it, in the pages of a snapshot or
// in an image, and is valid as long as they are. A save is the delta from an empty world.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "persist/encoder.hpp"
#include "persist/format.hpp"
#include "persist/sink.hpp"
#include "weft/persist/image.hpp"

namespace weft::detail {

/// Consecutive rows: of entities, of values in a page, or of values that are encoded already.
struct Piece {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  const std::byte* data = nullptr;

  [[nodiscard]] std::span<const Entity> entities() const noexcept {
    return {reinterpret_cast<const Entity*>(data), count};
  }
};

struct Patch {
  std::vector<Piece> changed = {};
  std::vector<Piece> appended = {};

  [[nodiscard]] bool empty() const noexcept { return changed.empty() && appended.empty(); }
};

struct OutlinedRows {
  std::uint32_t count = 0;
  Patch ids = {};
};

struct OutlinedType {
  std::string name;
  std::uint32_t shape = none;
  std::uint32_t roles = 0;
  /// For its components, and for its other values. Null if they are encoded already.
  std::unique_ptr<Encoder> row_encoder = {};
  std::unique_ptr<Encoder> encoder = {};

  OutlinedRows owners = {};
  Patch values = {};
  std::array<Piece, std::size(saved_lists)> lists = {};
  std::uint32_t own_input = 0;

  std::vector<SavedLink> unlinked = {};
  std::vector<SavedLink> links = {};  ///< One that exists already only gets its value.
  std::vector<Piece> link_values = {};
  std::array<OutlinedRows, 2> link_ends = {};

  bool tracked = false;
  bool forgets_seen = false;
  SystemRecord system = {};
  std::vector<SlotRun> stamps = {};
  std::vector<SlotRun> seen = {};
};

struct OutlinedColumn {
  std::uint32_t type = 0;
  Patch values = {};
};

struct OutlinedTable {
  std::uint32_t index = 0;
  OutlinedRows rows = {};
  std::vector<OutlinedColumn> columns = {};  ///< By type.
};

struct Outline {
  std::uint64_t tick = 0;
  std::uint64_t seed = 0;
  std::uint64_t clock = 1;
  std::uint32_t slots = 0;
  std::uint32_t alive = 0;

  bool is_delta = false;
  std::uint64_t base_print = 0;  ///< `fingerprint` of the base.
  std::uint64_t replaced = 0;    ///< A hash of the ids and values that it replaces.
  std::uint32_t reopened = 0;    ///< As for `Draft::reopen_dead`.
  std::uint32_t kept_tables = 0;
  std::vector<Entity> detached;

  std::vector<SavedShape> shapes;
  std::vector<OutlinedType> types;
  std::vector<OutlinedTable> tables;
  std::vector<Entity> dead;
  std::vector<SavedFamily> families;  ///< The children are appended.
  std::vector<SlotRun> floors;
};

Outline outline_of(const State& state);
Outline outline_of_delta(const State& base, const State& state);
Outline outline_of(const Image& image);

/// Of the counters and the sizes of tables.
std::uint64_t fingerprint(const State& state) noexcept;

/// Whether the type's values can be saved.
bool is_reflected(const TypeInfo& type) noexcept;
void require_reflected(const TypeInfo& type);

/// Adds a slot after those that the runs have.
void extend_runs(std::vector<SlotRun>& runs, const SlotRun& next);

/// Replaces each reading of the clock by its place among those that systems remember, which is all
/// of it that decides the future.
void rank_clocks(Outline& outline);

std::uint64_t hash_outline(Outline outline);

/// About how many bytes it will write.
std::uint64_t estimate_size(const Outline& outline) noexcept;
void write_content(Sink& sink, const Outline& outline, bool alike_nans = false);
void write_shapes(Sink& sink, std::span<const SavedShape> shapes);
void write_values(Sink& sink, std::span<const SavedShape> shapes, std::uint32_t shape,
                  const SavedValues& values);

/// A whole file.
std::vector<std::byte> write_file(const Outline& outline, const SaveOptions& options);

}  // namespace weft::detail
