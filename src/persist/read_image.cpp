// From the content of a save to an image.
#include "persist/read.hpp"

namespace weft::detail {
namespace {

SavedType read_saved_type(FrameReader& input, const Preamble& preamble, const ListedType& listed) {
  SavedType type{listed.name, listed.shape};
  const auto has = [&](SavedRole role) { return (listed.roles & role) != 0; };
  const auto values = [&](std::size_t count) {
    return read_values(input, preamble.shapes, listed, static_cast<std::uint32_t>(count));
  };
  if (has(saved_sparse)) {
    type.owners = read_id_list(input);
    type.values = values(type.owners.size());
  }
  if (has(saved_resource)) type.resource = values(input.small_number());
  if (has(saved_input)) {
    type.input = values(input.small_number());
    type.own_input = input.small_number();
  }
  if (has(saved_last_events)) type.last_events = values(input.small_number());
  if (has(saved_links)) {
    type.links = read_links(input);
    type.link_values = values(type.links.size());
    type.link_sources = read_id_list(input);
    type.link_targets = read_id_list(input);
  }
  if (has(saved_record)) {
    SavedRecord record = read_record(input, preamble.counters.slots);
    type.system = record.system;
    type.tracked = record.tracked;
    type.stamps = std::move(record.stamps);
    type.seen = std::move(record.seen);
  }
  return type;
}

}  // namespace

Image read_image_content(FrameReader& input) {
  if (input.kind() == FileSummary::Kind::delta) {
    refuse(ErrorKind::misuse, "this is a delta, which holds no whole world; apply it to one");
  }
  Preamble preamble = read_preamble(input);
  input.charge(preamble.counters.slots, sizeof(Slot));
  Image image;
  image.tick = preamble.counters.tick;
  image.seed = preamble.counters.seed;
  image.clock = preamble.counters.clock;
  std::uint64_t alive = 0;
  for (std::uint32_t left = input.count(2, 2 * sizeof(SavedTable)); left != 0; --left) {
    SavedTable table{read_columns(input, preamble), read_id_list(input)};
    const auto rows = static_cast<std::uint32_t>(table.entities.size());
    for (const std::uint32_t type : table.types) {
      table.columns.push_back(read_values(input, preamble.shapes, preamble.types[type], rows));
    }
    alive += rows;
    image.tables.push_back(std::move(table));
  }
  image.dead = read_id_list(input);
  require(alive == preamble.alive && alive + image.dead.size() == preamble.counters.slots,
          "its entities or slots are miscounted");
  for (const ListedType& type : preamble.types) {
    image.types.push_back(read_saved_type(input, preamble, type));
  }
  for (std::uint32_t left = input.count(9, 2 * sizeof(SavedFamily)); left != 0; --left) {
    image.families.push_back({Entity::from_bits(input.word()), read_id_list(input)});
  }
  image.floors = read_runs(input, preamble.counters.slots, false);
  image.shapes = std::move(preamble.shapes);
  return image;
}

}  // namespace weft::detail
