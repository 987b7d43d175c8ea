#include "persist/loader.hpp"

#include "persist/shapes.hpp"
#include "weft/world/known_types.hpp"

namespace weft::detail {
namespace {

template <class Visit>
void for_each_slot_in(std::span<const SlotRun> runs, const Visit& visit) {
  for (const SlotRun& run : runs) {
    for (std::uint32_t i = 0; i < run.count; ++i) visit(run.first + i, run);
  }
}

}  // namespace

Loader::Decoder::Decoder(const TypeInfo& type, bool unchanged)
    : specimen(type.lifetime), packing(type), packed(unchanged && !packing.empty()) {}

Loader::Loader(WorldHead& world, const State& base, FrameReader& input, const Preamble& preamble,
               std::span<const TypeInfo* const> types, std::set<std::string>& unknown)
    : base_(base),
      input_(input),
      preamble_(preamble),
      types_(types),
      slots_(std::max(base.slot_count, preamble.counters.slots)),
      draft_(world, base, preamble.counters),
      converter_(preamble.shapes, input, unknown),
      decoders_(types.size()) {}

Loader::Decoder& Loader::decoder_for(std::uint32_t type) {
  std::unique_ptr<Decoder>& decoder = decoders_[type];
  if (!decoder) {
    const TypeInfo& info = *types_[type];
    decoder = std::make_unique<Decoder>(
        info, is_unchanged(preamble_.shapes, preamble_.types[type].shape, info.contents()));
  }
  return *decoder;
}

template <class Use>
void Loader::load_value(std::uint32_t type, const Use& use) {
  const std::uint32_t shape = preamble_.types[type].shape;
  const Decoder& decoder = decoder_for(type);
  const std::byte* saved = read_value(input_, preamble_.shapes, shape).data();
  const Blank value(*types_[type], decoder.specimen.get());
  if (decoder.packed) {
    decoder.packing.unpack(decoder.specimen.get(), saved, 1);
  } else {
    converter_.convert(shape, saved, types_[type]->contents(), value.get());
  }
  use(value.get());
}

void Loader::load_packed(std::uint32_t type, std::uint32_t row, std::uint32_t count) {
  const TypeInfo& info = *types_[type];
  const std::uint32_t shape = preamble_.types[type].shape;
  const Packing& packing = decoder_for(type).packing;
  const std::size_t size = info.lifetime.size;
  while (count != 0) {
    const std::span page = draft_.own_rows(info, row, count);
    const auto rows = static_cast<std::uint32_t>(page.size() / size);
    if (packing.flat()) input_.read(page);
    const std::span<const std::byte> saved =
        packing.flat() ? page : input_.take(rows * packing.bytes());
    for (std::size_t i = 0; !preamble_.shapes[shape].unchecked && i < rows; ++i) {
      check_value(preamble_.shapes, shape, saved.subspan(i * packing.bytes()));
    }
    if (!packing.flat()) {
      construct_default(info.contents(), page.data());
      for (std::size_t done = size; done < page.size(); done *= 2) {
        std::memcpy(&page[done], page.data(), std::min(done, page.size() - done));
      }
      packing.unpack(page.data(), saved.data(), rows);
    }
    row += rows;
    count -= rows;
  }
}

void Loader::load_column(std::uint32_t type, std::uint32_t kept, std::uint32_t rows) {
  const TypeInfo& info = *types_[type];
  const ListedType& listed = preamble_.types[type];
  read_patch(input_, kept, rows, [&](std::uint32_t first, std::uint32_t count) {
    expect_values(input_, preamble_.shapes, listed, count);
    if (count == 0 || (info.tag && has_no_bytes(preamble_.shapes, listed.shape))) return;
    if (decoder_for(type).packed && !info.in_lanes()) {
      load_packed(type, first, count);
      return;
    }
    for (std::uint32_t row = first; row < first + count; ++row) {
      load_value(type, [&](void* value) { draft_.put_value(info, row, value); });
    }
  });
}

void Loader::load_ids(std::uint32_t kept, std::uint32_t rows) {
  read_patch(input_, kept, rows, [&](std::uint32_t row, std::uint32_t count) {
    while (count != 0) {
      const std::uint32_t size = std::min(count, ids_per_block);
      if (const std::optional<Entity> first = read_id_block(input_, size, block_)) {
        draft_.put_consecutive(row, *first, size);
      } else {
        draft_.put_entities(row, block_);
      }
      row += size;
      count -= size;
    }
  });
}

void Loader::admit_rows(std::span<const std::uint32_t> types, std::uint32_t had,
                        std::uint32_t rows) {
  if (rows <= had) return;
  const std::uint32_t more = rows - had;
  const auto charge = [&](std::uint64_t size) {
    input_.charge(more, size);
    input_.charge(1, std::min<std::uint64_t>((more + std::uint64_t{64}) * size, 65536));  // Slack.
  };
  input_.expect(more / ids_per_block, 3);
  charge(sizeof(Entity));
  for (const std::uint32_t type : types) {
    expect_values(input_, preamble_.shapes, preamble_.types[type], more);
    if (!types_[type]->tag) charge(types_[type]->lifetime.size);
  }
}

void Loader::admit_runs(std::span<const SlotRun> runs, std::size_t size) {
  std::uint32_t next_page = 0;
  for (const SlotRun& run : runs) {
    const std::uint32_t end = ((run.first + run.count - 1) >> slot_page_bits) + 1;
    input_.charge(end - std::max(next_page, run.first >> slot_page_bits), size << slot_page_bits);
    next_page = end;
  }
}

void Loader::skip_table(std::uint32_t index, const ListedType& unknown, std::uint32_t rows) {
  if (preamble_.is_delta) {
    refuse(ErrorKind::absent, "this world does not know ", unknown.name,
           "; name it in world.declare<...>() first");
  }
  require(rows == 0, unknown.name, " has values but no shape");
  skipped_tables_.push_back(index);
}

void Loader::load_tables() {
  input_.charge(slots_ - base_.slot_count, sizeof(Slot));
  draft_.reopen_dead(preamble_.reopened);
  draft_.keep_tables(preamble_.kept_tables);
  std::vector<const TypeInfo*> infos;
  std::uint64_t next = 0;
  for (std::uint32_t left = input_.count(2, 512); left != 0; --left) {
    const auto index =
        preamble_.is_delta ? input_.small_number() : static_cast<std::uint32_t>(next);
    require(index >= next, "table ", index, " is out of order");
    next = index + std::uint64_t{1};
    const std::vector<std::uint32_t> types = read_columns(input_, preamble_);
    const std::uint32_t rows = input_.small_number();
    infos.clear();
    for (const std::uint32_t type : types) infos.push_back(types_[type]);
    if (const auto unknown = std::ranges::find(infos, nullptr); unknown != infos.end()) {
      skip_table(index, preamble_.types[types[static_cast<std::size_t>(unknown - infos.begin())]],
                 rows);
      continue;
    }
    const bool is_kept = index < preamble_.kept_tables;
    admit_rows(types, is_kept ? base_.tables.as<const Table>()[index].rows() : 0, rows);
    const std::uint32_t kept =
        draft_.open_table(index - static_cast<std::uint32_t>(skipped_tables_.size()), infos, rows);
    load_ids(kept, rows);
    for (const std::uint32_t type : types) load_column(type, kept, rows);
  }
  draft_.close_entities(read_id_list(input_));
}

void Loader::load_set(std::uint32_t type) {
  const Store* old = find_store(base_, *types_[type]);
  const std::uint32_t had = old != nullptr ? old->count : 0;
  const std::uint32_t rows = input_.small_number();
  admit_rows({&type, 1}, had, rows);
  const std::uint64_t most_slots = std::uint64_t{rows - std::min(rows, had)} << sparse_bits;
  input_.charge(std::min<std::uint64_t>(most_slots, slots_), sizeof(std::uint32_t));
  const std::uint32_t kept = draft_.open_set(*types_[type], rows);
  load_ids(kept, rows);
  draft_.close_set();
  load_column(type, kept, rows);
}

void Loader::load_lists(std::uint32_t type) {
  for (const SavedList& saved : saved_lists) {
    if ((preamble_.types[type].roles & saved.role) == 0) continue;
    const TypeInfo& info = *types_[type];
    const std::uint32_t count = input_.count(0, 2 * info.lifetime.size);
    expect_values(input_, preamble_.shapes, preamble_.types[type], count);
    draft_.clear_list(info, saved.list);
    for (std::uint32_t i = 0; i < count; ++i) {
      load_value(type, [&](void* value) { draft_.append(info, saved.list, value); });
    }
    if (saved.role == saved_input) draft_.set_own_input(info, input_.small_number());
  }
}

void Loader::load_link_ends(const RelationInfo& relation, End end) {
  const Store* old = find_store(base_, *relation.heads[end]);
  const std::uint32_t count = input_.small_number();
  std::vector<Draft::Placement> placements;
  read_patch(input_, std::min(count, old != nullptr ? old->count : 0), count,
             [&](std::uint32_t position, std::uint32_t length) {
               input_.charge(length, sizeof(Draft::Placement));
               block_.clear();
               read_ids(input_, length, block_);
               for (const Entity entity : block_) placements.push_back({position++, entity});
             });
  draft_.order_link_ends(relation, end, count, placements);
}

void Loader::load_links(std::uint32_t type) {
  const RelationInfo& relation = *find_relation(*types_[type]);
  if (preamble_.is_delta) {
    for (const SavedLink& link : read_links(input_))
      draft_.unlink(relation, link.source, link.target);
  }
  const std::vector<SavedLink> links = read_links(input_);
  const auto count = static_cast<std::uint32_t>(links.size());
  expect_values(input_, preamble_.shapes, preamble_.types[type], count);
  input_.charge(count, 2 * sizeof(LinkRecord) + types_[type]->lifetime.size);
  input_.charge(std::min<std::uint64_t>(std::uint64_t{count} << sparse_bits, slots_),
                2 * sizeof(std::uint32_t));
  for (const SavedLink& link : links) {
    load_value(type, [&](void* value) { draft_.link(relation, link.source, link.target, value); });
  }
  for (const End end : {source_end, target_end}) load_link_ends(relation, end);
}

void Loader::load_families() {
  draft_.detach(preamble_.is_delta ? read_id_list(input_) : std::vector<Entity>());
  const std::uint32_t count = input_.count(9, 0);
  if (count != 0) input_.charge(slots_ - base_.slot_count, sizeof(Node));
  for (std::uint32_t i = 0; i < count; ++i) {
    const Entity parent = Entity::from_bits(input_.word());
    draft_.append_children(parent, read_id_list(input_));
  }
}

void Loader::keep_unmet(const std::string& name, const SavedRecord& record) {
  require(record.stamps.empty(), name, " has stamps but no values");
  if (!unmet_) {
    const Store* store = find_store(base_, type_info<UnmetTypes>);
    const auto* old = store != nullptr ? store->resource.as<const UnmetTypes>() : nullptr;
    unmet_ = old != nullptr ? *old : UnmetTypes();
  }
  std::vector<UnmetType>& all = unmet_->types;
  auto unmet = std::ranges::lower_bound(all, name, {}, &UnmetType::name);
  if (unmet == all.end() || unmet->name != name) unmet = all.insert(unmet, {name});
  unmet->system = record.system;
  unmet->tracked = record.tracked;
  if (record.forgets_seen) unmet->seen.clear();
  const std::size_t end =
      record.seen.empty() ? 0 : record.seen.back().first + record.seen.back().count;
  if (end > unmet->seen.size()) {
    input_.charge(end, sizeof(std::uint64_t));
    unmet->seen.resize(end);
  }
  for_each_slot_in(record.seen,
                   [&](std::uint32_t slot, const SlotRun& run) { unmet->seen[slot] = run.value; });
}

void Loader::load_record(std::uint32_t type) {
  constexpr std::size_t stamp_bytes = 3 * sizeof(std::uint64_t);
  SavedRecord record = read_record(input_, slots_);
  record.system.next_row = without_tables(record.system.next_row, skipped_tables_);
  admit_runs(record.stamps, stamp_bytes);
  admit_runs(record.seen, stamp_bytes);
  if (types_[type] == nullptr) {
    keep_unmet(preamble_.types[type].name, record);
    return;
  }
  const TypeInfo& info = *types_[type];
  draft_.set_record(info, record.system, record.tracked);
  if (record.forgets_seen) draft_.clear_seen(info);
  for_each_slot_in(record.stamps, [&](std::uint32_t slot, const SlotRun& run) {
    draft_.set_stamp(info, slot, {run.value, run.added});
  });
  for_each_slot_in(record.seen, [&](std::uint32_t slot, const SlotRun& run) {
    draft_.set_seen(info, slot, run.value);
  });
}

Snapshot Loader::load() {
  load_tables();
  for (std::uint32_t type = 0; type < types_.size(); ++type) {
    const std::uint32_t roles = preamble_.types[type].roles;
    if ((roles & saved_sparse) != 0) load_set(type);
    load_lists(type);
    if ((roles & saved_links) != 0) load_links(type);
    if ((roles & saved_record) != 0) load_record(type);
  }
  if (unmet_) {
    draft_.clear_list(type_info<UnmetTypes>, &StoreData::resource);
    draft_.append(type_info<UnmetTypes>, &StoreData::resource, &*unmet_);
  }
  load_families();
  const std::vector<SlotRun> floors = read_runs(input_, slots_, false);
  admit_runs(floors, sizeof(std::uint32_t));
  for_each_slot_in(
      floors, [&](std::uint32_t slot, const SlotRun& run) { draft_.set_floor(slot, run.value); });
  Snapshot result = draft_.finish();
  require(result.size() == preamble_.alive, "its entities are miscounted");
  return result;
}

}  // namespace weft::detail
