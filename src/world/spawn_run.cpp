#include "weft/world/spawn_run.hpp"

#include <algorithm>

#include "base/processor.hpp"
#include "weft/base/stream.hpp"
#include "world/changes.hpp"
#include "world/witness.hpp"

namespace weft::detail {
namespace {

/// A run of fewer bytes may still be in a cache when it is next read.
constexpr std::size_t smallest_streamed_run = std::size_t{8} << 20;
/// The stage of wider rows would not stay in the first-level cache.
constexpr std::uint32_t widest_staged_row = 128;
/// Also the largest alignment of a plain type, which every staged column therefore has.
constexpr std::uint32_t staged_rows = 256;

/// Calls `visit(part, column, staged)` for each part of the bundle that has a column.
template <class Visit>
void for_each_staged(const Edge& edge, std::byte* stage, const Visit& visit) {
  for (std::size_t i = 0; i < edge.targets.size(); ++i) {
    const OpenColumn* column = edge.targets[i];
    if (column == nullptr) continue;
    visit(i, *column, stage);
    stage += column->size * staged_rows;
  }
}

}  // namespace

SpawnRun::SpawnRun(WorldHead& world, const Bundle& bundle, std::size_t count)
    : world_(world),
      wanted_(count),
      slots_before_(world.state.slot_count),
      tables_before_(world.state.tables.size) {
  WorldCore& core = admit_change(world, "spawn_many");
  check_entity_limit(core.state, count);
  if (count != 0) {
    edge_ = &core.edges.find(core, Operation::spawn, bundle, none);
    for (const Edge::Part& part : edge_->parts) check_capacity(*part.store, count);
    NewTableScope new_table(core);
    destination(core, *edge_);
    new_table.keep();
    plain_ = edge_->plain;
    for (const TypeRecord* type : edge_->layout->columns) row_bytes_ += type->element.size;
    streamed_ = row_bytes_ <= widest_staged_row &&
                count * (row_bytes_ + sizeof(Entity) + sizeof(Slot)) >= smallest_streamed_run;
  }
  // The function may hold references into pages that the new rows make grow.
  core.tables.keeper = core.retire();
  core.gate += gate_pass;
}

bool SpawnRun::wide() noexcept { return has_wide_vectors(); }

void SpawnRun::end_pass() noexcept {
  if (stage_ != nullptr) {
    finish_streams();
    world_.pool->give(stage_, row_bytes_ * staged_rows, staged_rows);
  }
  static_cast<WorldCore&>(world_).tables.keeper = nullptr;
  world_.gate -= gate_pass;
}

void SpawnRun::finish() {
  auto& core = static_cast<WorldCore&>(world_);
  const bool observed = spawned_ != 0 && edge_->observed;
  if (observed) prepare_spawns(core, *edge_, spawned_);
  finished_ = true;
  end_pass();
  if (observed) witness_spawns(core, *edge_, spawned_);
}

SpawnRun::~SpawnRun() {
  auto& core = static_cast<WorldCore&>(world_);
  if (!finished_) {
    end_pass();
    const NewTableScope new_table(core, tables_before_);
    for (; spawned_ != 0; --spawned_) {
      const Table& table = tables_of(core.state)[edge_->to->index];
      const std::uint32_t chunk =
          table.tail_rows != 0 ? table.last_chunk : chunk_at(core.state, table.last_chunk).previous;
      unspawn(core, entities_in(core.state, chunk)[rows_in(table, chunk) - 1], slots_before_);
    }
  }
  core.expire_references();
}

std::uint32_t SpawnRun::next_rows(void** columns) {
  auto& core = static_cast<WorldCore&>(world_);
  OpenTable& table = *edge_->to;
  ++core.revision;
  core.tables.prepare_append(table, wanted_ - spawned_);
  const std::uint32_t row = table.record->tail_rows;
  const auto rows =
      static_cast<std::uint32_t>(std::min<std::size_t>(table.room - row, wanted_ - spawned_));
  std::ranges::transform(edge_->targets, columns, [row](const OpenColumn* column) {
    return column == nullptr ? nullptr : column->tail + row * column->size;
  });
  if (!streamed_) return rows;
  if (stage_ == nullptr) {
    stage_ = static_cast<std::byte*>(core.pool->take(row_bytes_ * staged_rows, staged_rows));
  }
  for_each_staged(*edge_, stage_,
                  [&](std::size_t part, const OpenColumn& /*column*/, std::byte* staged) {
                    columns[part] = staged;
                  });
  return std::min(rows, staged_rows - row % staged_rows);
}

void SpawnRun::commit_rows(std::uint32_t count) {
  OpenTable& table = *edge_->to;
  Table& record = *table.record;
  const std::uint32_t before = spawned_;
  const Finally count_rows([&] { record.tail_rows += spawned_ - before; });
  ++world_.revision;
  if (streamed_) {
    for_each_staged(*edge_, stage_,
                    [&](std::size_t /*part*/, const OpenColumn& column, const std::byte* staged) {
                      stream_bytes(column.tail + record.tail_rows * column.size, staged,
                                   count * column.size);
                    });
  }
  issue_run(world_.state, locate(record.last_chunk, record.tail_rows),
            table.entities + record.tail_rows, count, streamed_, spawned_);
}

void SpawnRun::add(Values values) {
  spawn_by(static_cast<WorldCore&>(world_), *edge_, values.begin(), wanted_ - spawned_);
  ++spawned_;
}

}  // namespace weft::detail
