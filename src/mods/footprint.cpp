#include "mods/footprint.hpp"

#include "runtime/changes.hpp"
#include "weft/world/contents.hpp"

namespace weft::detail::mods {
namespace {

/// A table's first page has room for this many.
constexpr std::uint64_t spare_rows = 4;

}  // namespace

Footprint::Footprint(const State& state, const Manifest& manifest, const ModLimits& limits)
    : state_(state), limits_(limits), prefix_(manifest.name + '.') {
  for (const Table& table : std::span(state.tables.as<const Table>(), state.tables.size)) {
    const Shape shape = shape_of(table);
    marks_.insert(shape.mark);
    tables_ += shape.own_bytes != 0 ? 1 : 0;
    bytes_ += shape.own_bytes * (table.rows() + spare_rows);
  }
  for (const Manifest::KnownType& known : manifest.types) {
    const TypeInfo& type = known.view->type();
    const Store* store = known.own ? find_store(state, type) : nullptr;
    if (store == nullptr || type.storage != Storage::sparse || store->count == 0) continue;
    sparse_in_use_.insert(type.hash);
    bytes_ += std::uint64_t{store->count} * (type.lifetime.size + sizeof(Entity)) +
              std::uint64_t{state.slot_count} * sizeof(std::uint32_t);
  }
}

bool Footprint::is_own(const TypeInfo& type) const noexcept {
  return type.keeper != nullptr && type.name->text.starts_with(prefix_);
}

Footprint::Shape Footprint::shape_of(const Table& table) const noexcept {
  Shape shape;
  for (const TypeRecord* record : types_in(table)) {
    const TypeInfo& type = info_of(*record);
    shape.mark += mix(type.hash);
    shape.own_bytes += is_own(type) ? type.lifetime.size : 0;
  }
  return shape;
}

void Footprint::take(std::uint64_t bytes) {
  bytes_ += bytes;
  if (bytes == 0 || bytes_ <= limits_.world_bytes) return;
  fault_at_limit("would have more than ", limits_.world_bytes,
                 " bytes of components (ModLimits::world_bytes)");
}

void Footprint::change(Entity entity, std::span<const runtime::Given> components, bool adds) {
  const Slot* slot = find_slot(state_, entity);
  if (entity && slot == nullptr) return;
  Shape spawned;
  if (entity && !shapes_.contains(entity)) {
    const std::uint32_t table = state_.chunks.as<const Chunk>()[chunk_of(slot->location)].table;
    shapes_[entity] = shape_of(state_.tables.as<const Table>()[table]);
  }
  Shape& shape = entity ? shapes_[entity] : spawned;
  for (const runtime::Given& given : components) {
    const TypeInfo& type = given.view->type();
    if (entity) {
      const bool at_first = runtime::find_component(state_, entity, *given.view).count != 0;
      if (std::exchange(has_.try_emplace({entity, type.hash}, at_first).first->second, adds) ==
          adds)
        continue;
    }
    const std::uint64_t size = is_own(type) ? type.lifetime.size : 0;
    if (adds) take(size);
    if (type.storage == Storage::table) {
      shape.mark += adds ? mix(type.hash) : 0 - mix(type.hash);
      shape.own_bytes += adds ? size : 0 - size;
    } else if (adds && size != 0 && sparse_in_use_.insert(type.hash).second) {
      take(std::uint64_t{state_.slot_count} * sizeof(std::uint32_t));
    }
  }
  if (!marks_.insert(shape.mark).second) return;
  take(shape.own_bytes * spare_rows);
  if (++tables_ <= limits_.tables) return;
  fault_at_limit("would have more than ", limits_.tables, " tables (ModLimits::tables)");
}

}  // namespace weft::detail::mods
