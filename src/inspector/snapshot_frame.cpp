#include "inspector/snapshot_frame.hpp"

#include <algorithm>
#include <map>

#include "persist/shapes.hpp"
#include "weft/world/contents.hpp"
#include "weft/world/known_types.hpp"

namespace weft::detail::inspector {
namespace {

bool is_opaque(const Type& type) noexcept {
  return type.kind == Type::Kind::opaque || (type.element != nullptr && is_opaque(type.element()));
}

}  // namespace

SnapshotFrame::SnapshotFrame(Snapshot snapshot) : snapshot_(std::move(snapshot)) {
  tick = state().tick;
  slots = state().slot_count;
  list_types();
  list_tables();
}

void SnapshotFrame::list_types() {
  std::map<std::string, const Store*> by_name;
  const Store* unmet = find_store(state(), type_info<UnmetTypes>);
  for (const Store* store : std::span(state().stores, state().store_count)) {
    if (store == nullptr || store == unmet) continue;
    const TypeInfo& type = info_of(*store->type);
    if (type.duty == duty_outgoing && store->count != 0) relations_.push_back(store);
    if ((type.duty & link_duties) != 0 || type.storage == Storage::unversioned) continue;
    std::string name = saved_name(type);
    while (!by_name.try_emplace(name, store).second) name += '\'';
  }
  ShapeList list;
  for (const auto& [name, store] : by_name) {
    const TypeInfo& type = info_of(*store->type);
    const bool opaque = is_opaque(type.contents());
    const bool sparse = type.storage == Storage::sparse;
    types.push_back({name, list.add(opaque ? type_of<Prefab>() : type.contents()),
                     opaque && !type.tag, sparse, type.in_lanes(),
                     type.tag ? 0 : type.lifetime.size, sparse ? store->count : 0});
    stores_.push_back(store);
    row_encoders_.emplace_back();
    encoders_.emplace_back();
    if (opaque || type.tag) continue;
    row_encoders_.back().emplace(type, type.in_lanes());
    encoders_.back().emplace(type, false);
  }
  shapes = list.take();
}

void SnapshotFrame::list_tables() {
  std::map<const TypeRecord*, std::uint32_t> places;
  for (std::uint32_t type = 0; type < stores_.size(); ++type) places[stores_[type]->type] = type;
  for (const Table& table : std::span(state().tables.as<const Table>(), state().tables.size)) {
    FrameTable& listed = tables.emplace_back(FrameTable{{}, table.rows()});
    for (const TypeRecord* type : types_in(table)) {
      const auto place = places.find(type);
      if (place == places.end()) continue;
      listed.types.push_back(place->second);
      types[place->second].count += table.rows();
    }
    std::ranges::sort(listed.types);
  }
  memory = snapshot_.stats();
}

Entity SnapshotFrame::entity(std::uint32_t slot) const {
  return slot < slots && slot_at(state(), slot).generation > 0 ? entity_at(state(), slot)
                                                               : Entity();
}

std::uint32_t SnapshotFrame::table_of(Entity entity) const {
  return state()
      .chunks.as<const Chunk>()[chunk_of(slot_at(state(), entity.index()).location)]
      .table;
}

bool SnapshotFrame::has(std::uint32_t type, Entity entity) const {
  return stored_for(state(), *stores_[type], entity) != nullptr;
}

SavedValue SnapshotFrame::saved(std::uint32_t type, const std::byte* stored, bool is_component,
                                std::vector<std::byte>& scratch) const {
  const std::optional<Encoder>& encoder = (is_component ? row_encoders_ : encoders_)[type];
  return {shapes.data(), types[type].shape,
          encoder ? encoder->encoded(stored, 1, scratch).data() : tag_bytes};
}

std::optional<SavedValue> SnapshotFrame::component(std::uint32_t type, Entity entity,
                                                   std::vector<std::byte>& scratch) const {
  const std::byte* stored = stored_for(state(), *stores_[type], entity);
  return stored == nullptr ? std::nullopt : std::optional(saved(type, stored, true, scratch));
}

std::optional<SavedValue> SnapshotFrame::resource(std::uint32_t type,
                                                  std::vector<std::byte>& scratch) const {
  const List& list = stores_[type]->resource;
  return list.size == 0 ? std::nullopt : std::optional(saved(type, list.page, false, scratch));
}

std::vector<FrameLink> SnapshotFrame::links(Entity entity, std::size_t most) const {
  std::vector<FrameLink> found;
  std::vector<std::byte> scratch;
  for (const Store* sources : relations_) {
    const Annex& annex = *annex_of(sources);
    const TypeInfo& data = info_of(*annex.data);
    const auto type = static_cast<std::uint32_t>(
        std::ranges::find(stores_, annex.data, &Store::type) - stores_.begin());
    for (const End end : {source_end, target_end}) {
      const Store* heads =
          end == source_end ? sources : find_store(state(), info_of(*annex.incoming));
      const auto* head = reinterpret_cast<const LinkHead*>(stored_for(state(), *heads, entity));
      for (LinkHead rest = head != nullptr ? *head : LinkHead();
           rest.count != 0 && found.size() < most; --rest.count) {
        const LinkRecord& record = LinkRecords::at(annex.records, rest.first);
        const std::byte* value =
            data.tag ? tag_bytes : link_value(annex, rest.first, data.lifetime.size);
        found.push_back({type, record.ends[1 - end], end == source_end,
                         saved(type, value, false, scratch).text()});
        rest.first = record.rings[end].next;
      }
    }
  }
  return found;
}

}  // namespace weft::detail::inspector
