// The outline of an image, and what is done with a whole outline.
#include "persist/outline.hpp"

#include <algorithm>

#include "persist/checksum.hpp"
#include "persist/frames.hpp"

namespace weft::detail {
namespace {

Piece piece_of(const SavedValues& values) noexcept {
  return {0, values.count, values.bytes.data()};
}

OutlinedRows rows_of(std::span<const Entity> entities) {
  const auto count = static_cast<std::uint32_t>(entities.size());
  return {count, {.appended = {{0, count, std::as_bytes(entities).data()}}}};
}

OutlinedType outline_type(const SavedType& saved) {
  OutlinedType type{
      .name = saved.name,
      .shape = saved.shape,
      .owners = rows_of(saved.owners),
      .values = {.appended = {piece_of(saved.values)}},
      .lists = {piece_of(saved.resource), piece_of(saved.input), piece_of(saved.last_events)},
      .own_input = saved.own_input,
      .links = saved.links,
      .link_values = {piece_of(saved.link_values)},
      .link_ends = {rows_of(saved.link_sources), rows_of(saved.link_targets)},
      .tracked = saved.tracked,
      .system = saved.system,
      .stamps = saved.stamps,
      .seen = saved.seen};
  if (!saved.owners.empty()) type.roles |= saved_sparse;
  for (std::size_t i = 0; i < std::size(saved_lists); ++i) {
    if (type.lists[i].count != 0) type.roles |= saved_lists[i].role;
  }
  if (!saved.links.empty()) type.roles |= saved_links;
  if (saved.tracked || saved.system != SystemRecord() || !saved.seen.empty()) {
    type.roles |= saved_record;
  }
  return type;
}

std::uint64_t estimate_ids(const Patch& patch) noexcept {
  std::uint64_t size = 0;
  for (const std::vector<Piece>* pieces : {&patch.changed, &patch.appended}) {
    for (const Piece& piece : *pieces) {
      const std::span ids = piece.entities();
      const bool consecutive = ids.empty() || ids.back().bits() - ids[0].bits() + 1 == ids.size();
      size += 24 + (consecutive ? 0 : ids.size_bytes());
    }
  }
  return size;
}

/// So that the hash is the same after a load that has left them out.
void drop_vestigial_tables(Outline& outline) {
  std::vector<std::uint32_t> dropped;
  std::erase_if(outline.tables, [&](const OutlinedTable& table) {
    const bool vestigial = std::ranges::any_of(table.columns, [&](const OutlinedColumn& column) {
      return outline.types[column.type].shape == none;
    });
    if (vestigial) dropped.push_back(table.index);
    return vestigial;
  });
  if (dropped.empty()) return;
  for (OutlinedType& type : outline.types) type.roles &= ~std::uint32_t{saved_in_tables};
  for (const OutlinedTable& table : outline.tables) {
    for (const OutlinedColumn& column : table.columns) {
      outline.types[column.type].roles |= saved_in_tables;
    }
  }
  std::vector<std::uint32_t> places;
  for (OutlinedType& type : std::exchange(outline.types, {})) {
    places.push_back(static_cast<std::uint32_t>(outline.types.size()));
    type.system.next_row = without_tables(type.system.next_row, dropped);
    if (type.roles != 0) outline.types.push_back(std::move(type));
  }
  for (OutlinedTable& table : outline.tables) {
    for (OutlinedColumn& column : table.columns) column.type = places[column.type];
  }
}

}  // namespace

Outline outline_of(const Image& image) {
  Outline outline;
  outline.tick = image.tick;
  outline.seed = image.seed;
  outline.clock = image.clock;
  outline.shapes = image.shapes;
  outline.dead = image.dead;
  outline.families = image.families;
  outline.floors = image.floors;
  for (const SavedType& type : image.types) outline.types.push_back(outline_type(type));
  for (const SavedTable& saved : image.tables) {
    OutlinedTable table{static_cast<std::uint32_t>(outline.tables.size()), rows_of(saved.entities)};
    for (std::size_t i = 0; i < saved.types.size(); ++i) {
      table.columns.push_back({saved.types[i], {.appended = {piece_of(saved.columns[i])}}});
      outline.types[saved.types[i]].roles |= saved_in_tables;
    }
    outline.alive += table.rows.count;
    outline.tables.push_back(std::move(table));
  }
  outline.slots = outline.alive + static_cast<std::uint32_t>(image.dead.size());
  return outline;
}

void extend_runs(std::vector<SlotRun>& runs, const SlotRun& next) {
  if (!runs.empty() && runs.back().first + runs.back().count == next.first &&
      runs.back().value == next.value && runs.back().added == next.added) {
    runs.back().count += next.count;
  } else {
    runs.push_back(next);
  }
}

// A filter asks only whether a stamp is later than a remembered reading, or that reading is 0.
void rank_clocks(Outline& outline) {
  std::vector<std::uint64_t> readings;
  for (const OutlinedType& type : outline.types) {
    readings.insert(readings.end(), std::begin(type.system.last_calls),
                    std::end(type.system.last_calls));
    for (const SlotRun& run : type.seen) readings.push_back(run.value);
  }
  std::erase(readings, 0);
  std::ranges::sort(readings);
  readings.erase(std::unique(readings.begin(), readings.end()), readings.end());
  const auto earlier = [&](std::uint64_t clock) {
    return static_cast<std::uint64_t>(std::ranges::lower_bound(readings, clock) - readings.begin());
  };
  const auto place = [&](std::uint64_t clock) { return clock == 0 ? 0 : earlier(clock) + 1; };

  outline.clock = readings.size() + 1;
  for (OutlinedType& type : outline.types) {
    for (std::uint64_t& call : type.system.last_calls) call = place(call);
    for (SlotRun& run : type.seen) run.value = place(run.value);
    for (const SlotRun& run : std::exchange(type.stamps, {})) {
      const SlotRun ranked{run.first, run.count, earlier(run.value), earlier(run.added)};
      if (ranked.value != 0 || ranked.added != 0) extend_runs(type.stamps, ranked);
    }
  }
}

std::uint64_t hash_outline(Outline outline) {
  drop_vestigial_tables(outline);
  rank_clocks(outline);
  for (OutlinedType& type : outline.types) type.own_input = 0;  // Only a `History` reads it.
  Hasher hasher;
  write_content(hasher, outline, true);
  return hasher.take();
}

std::uint64_t estimate_size(const Outline& outline) noexcept {
  std::uint64_t size = 64 + 8 * outline.dead.size() + 8 * outline.floors.size();
  const auto add_values = [&](const OutlinedType& type, std::span<const Piece> pieces) {
    if (has_no_bytes(outline.shapes, type.shape)) return;
    const SavedShape& shape = outline.shapes[type.shape];
    for (const Piece& piece : pieces) {
      size += 4 + std::uint64_t{piece.count} * (shape.least_bytes + (shape.fixed ? 0 : 16));
    }
  };
  for (const SavedShape& shape : outline.shapes) size += 24 * (1 + shape.fields.size());
  for (const SavedFamily& family : outline.families) size += 16 + 8 * family.children.size();
  for (const OutlinedType& type : outline.types) {
    size += 64 + type.name.size() + estimate_ids(type.owners.ids) + 32 * type.links.size() +
            8 * (type.stamps.size() + type.seen.size());
    add_values(type, type.values.changed);
    add_values(type, type.values.appended);
    add_values(type, type.lists);
    add_values(type, type.link_values);
  }
  for (const OutlinedTable& table : outline.tables) {
    size += 8 + 2 * table.columns.size() + estimate_ids(table.rows.ids);
    for (const OutlinedColumn& column : table.columns) {
      add_values(outline.types[column.type], column.values.changed);
      add_values(outline.types[column.type], column.values.appended);
    }
  }
  return size;
}

std::vector<std::byte> write_file(const Outline& outline, const SaveOptions& options) {
  FrameWriter writer(outline.is_delta ? FileSummary::Kind::delta : FileSummary::Kind::save, options,
                     estimate_size(outline));
  write_content(writer, outline);
  return writer.finish();
}

}  // namespace weft::detail
