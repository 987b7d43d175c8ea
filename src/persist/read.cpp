#include "persist/read.hpp"

#include "persist/shapes.hpp"

namespace weft::detail {
namespace {

SavedShape read_shape(FrameReader& input) {
  using enum Type::Kind;
  const std::uint32_t kind = input.small_number();
  require(kind <= static_cast<std::uint8_t>(structure), "a shape is of no known kind");
  SavedShape shape{static_cast<Type::Kind>(kind)};
  if (is_number(shape.kind) || shape.kind == array) shape.size = input.small_number();
  if (is_sequence(shape.kind) || shape.kind == enumeration) shape.element = input.small_number();
  if (shape.kind != structure && shape.kind != enumeration) return shape;
  shape.name = input.text();
  shape.version = input.small_number();
  for (std::uint32_t left = input.count(2, 2 * sizeof(SavedField)); left != 0; --left) {
    std::string name = input.text();
    if (shape.kind == structure) {
      shape.fields.push_back({std::move(name), input.small_number()});
    } else {
      shape.enumerators.push_back({std::move(name), input.number()});
    }
  }
  return shape;
}

}  // namespace

std::vector<SavedShape> read_shapes(FrameReader& input) {
  const std::uint32_t count = input.count(1, sizeof(SavedShape));
  if (count > max_shapes) {
    refuse(ErrorKind::limit, "a save cannot have more than ", max_shapes, " shapes");
  }
  std::vector<SavedShape> shapes(count);
  for (SavedShape& shape : shapes) shape = read_shape(input);
  measure(shapes);
  return shapes;
}

Preamble read_preamble(FrameReader& input) {
  Preamble preamble;
  preamble.counters = {input.number(), input.word(), input.number(), input.small_number()};
  preamble.alive = input.small_number();
  require(preamble.alive <= preamble.counters.slots, "it has more entities than slots");
  preamble.is_delta = input.kind() == FileSummary::Kind::delta;
  if (preamble.is_delta) {
    preamble.base_print = input.word();
    preamble.replaced = input.word();
    preamble.reopened = input.small_number();
    preamble.kept_tables = input.small_number();
  }
  preamble.shapes = read_shapes(input);
  const std::uint32_t count = input.count(3, 2 * sizeof(SavedType));
  if (count > max_types) {
    refuse(ErrorKind::limit, "a save cannot have more than ", max_types, " types");
  }
  for (std::uint32_t i = 0; i < count; ++i) {
    ListedType type{input.text(), input.small_number() - 1, input.small_number()};
    require(i == 0 || preamble.types.back().name < type.name, "its types are out of order at ",
            type.name);
    require(type.shape == none || type.shape < preamble.shapes.size(), type.name,
            " has no listed shape");
    require(type.roles <= all_saved_roles, type.name, " has a role that is not known");
    preamble.types.push_back(std::move(type));
  }
  return preamble;
}

std::vector<std::uint32_t> read_columns(FrameReader& input, const Preamble& preamble) {
  std::vector<std::uint32_t> types;
  for (std::uint32_t left = input.count(1, 64); left != 0; --left) {
    const std::uint32_t type = input.small_number();
    require(type < preamble.types.size() && (types.empty() || types.back() < type) &&
                (preamble.types[type].roles & saved_in_tables) != 0,
            "a table's components are out of order, or not listed");
    types.push_back(type);
  }
  return types;
}

std::optional<Entity> read_id_block(FrameReader& input, std::uint32_t count,
                                    std::vector<Entity>& ids) {
  const std::uint64_t form = input.number();
  require(form <= ids_consecutive, "a block of ids is in no known form");
  if (form == ids_whole) {
    ids.resize(count);
    input.read(std::as_writable_bytes(std::span(ids)));
    return std::nullopt;
  }
  const std::uint32_t generation = input.small_number();
  if (form == ids_consecutive) return make_entity(input.small_number(), generation);
  ids.resize(count);
  const std::byte* indices = input.take(std::uint64_t{4} * count).data();
  for (std::size_t i = 0; i < count; ++i) {
    ids[i] = make_entity(static_cast<std::uint32_t>(read_number(indices + 4 * i, 4)), generation);
  }
  return std::nullopt;
}

void read_ids(FrameReader& input, std::uint32_t count, std::vector<Entity>& ids) {
  input.expect(count / ids_per_block, 3);
  input.charge(count, sizeof(Entity));
  if (ids.empty()) ids.reserve(count);
  std::vector<Entity> block;
  while (count != 0) {
    const std::uint32_t size = std::min(count, ids_per_block);
    if (const std::optional<Entity> first = read_id_block(input, size, block)) {
      for (std::uint32_t i = 0; i < size; ++i) ids.push_back(Entity::from_bits(first->bits() + i));
    } else {
      ids.insert(ids.end(), block.begin(), block.end());
    }
    count -= size;
  }
}

std::vector<Entity> read_id_list(FrameReader& input) {
  std::vector<Entity> ids;
  read_ids(input, input.small_number(), ids);
  return ids;
}

std::vector<SavedLink> read_links(FrameReader& input) {
  std::vector<SavedLink> links(input.count(sizeof(SavedLink), sizeof(SavedLink)));
  input.read(std::as_writable_bytes(std::span(links)));
  return links;
}

std::vector<SlotRun> read_runs(FrameReader& input, std::uint32_t slots, bool with_added) {
  std::vector<SlotRun> runs(input.count(3, sizeof(SlotRun)));
  std::uint32_t end = 0;
  for (SlotRun& run : runs) {
    const std::uint32_t gap = input.small_number();
    run = {end + gap, input.small_number(), input.number(), with_added ? input.number() : 0};
    require(run.count != 0 && std::uint64_t{end} + gap + run.count <= slots,
            "a run of slots is empty, or goes past the last");
    end = run.first + run.count;
  }
  return runs;
}

SavedRecord read_record(FrameReader& input, std::uint32_t slots) {
  SavedRecord record;
  const std::uint64_t flags = input.number();
  require(flags < 2 * record_forgets_seen, "a system has a flag that is not known");
  record.system.disabled = (flags & record_disabled) != 0;
  record.system.initialised = (flags & record_initialised) != 0;
  record.tracked = (flags & record_tracked) != 0;
  record.forgets_seen = (flags & record_forgets_seen) != 0;
  record.system.next_row = input.number();
  for (std::uint64_t& call : record.system.last_calls) call = input.number();
  record.stamps = read_runs(input, slots, true);
  record.seen = read_runs(input, slots, false);
  require(record.tracked ? record.seen.empty() : record.stamps.empty(),
          "a type has stamps that it cannot have");
  return record;
}

void expect_values(const FrameReader& input, std::span<const SavedShape> shapes,
                   const ListedType& type, std::uint32_t count) {
  require(count == 0 || type.shape != none, type.name, " has values but no shape");
  if (!has_no_bytes(shapes, type.shape)) input.expect(count, shapes[type.shape].least_bytes);
}

std::span<const std::byte> read_value(FrameReader& input, std::span<const SavedShape> shapes,
                                      std::uint32_t shape) {
  static constexpr std::byte empty_value[1] = {};
  if (has_no_bytes(shapes, shape)) return {empty_value, 0};
  const std::span bytes =
      input.take(shapes[shape].fixed ? shapes[shape].least_bytes : input.number());
  require(check_value(shapes, shape, bytes) == bytes.size(), "a value is shorter than its length");
  return bytes;
}

SavedValues read_values(FrameReader& input, std::span<const SavedShape> shapes,
                        const ListedType& type, std::uint32_t count) {
  expect_values(input, shapes, type, count);
  SavedValues values{count};
  if (has_no_bytes(shapes, type.shape)) {
    input.charge(count, 1);  // Whoever walks them takes time for each.
  } else if (shapes[type.shape].unchecked) {
    input.charge(count, shapes[type.shape].least_bytes);
    values.bytes.resize(std::size_t{count} * shapes[type.shape].least_bytes);
    input.read(values.bytes);
  } else {
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::span value = read_value(input, shapes, type.shape);
      input.charge(value.size(), 1);
      values.bytes.insert(values.bytes.end(), value.begin(), value.end());
    }
  }
  return values;
}

}  // namespace weft::detail
