#include "wire/codec.hpp"

#include <algorithm>
#include <string>

#include "persist/checksum.hpp"
#include "persist/encoder.hpp"
#include "persist/outline.hpp"
#include "persist/shapes.hpp"

namespace weft::detail::wire {
namespace {

using Kind = Type::Kind;

bool takes_any_bytes(const Type& type) noexcept {
  return is_number(type.kind) ||
         (type.kind == Kind::enumeration && type.element().kind != Kind::boolean);
}

/// Moves `next` past a value whose numbers lie in order with no gap. False for any other.
bool is_dense(const Type& type, std::byte* value, std::byte*& next) noexcept {
  if (takes_any_bytes(type)) return std::exchange(next, value + type.size) == value;
  if (type.kind == Kind::array) {
    for (std::size_t at = 0; at < type.size; at += type.element().size) {
      if (!is_dense(type.element(), value + at, next)) return false;
    }
    return array_length(type) != 0;
  }
  return !type.fields.empty() && std::ranges::all_of(type.fields, [&](const Field& field) {
    return is_dense(field.type(), static_cast<std::byte*>(field.locate(value)), next);
  });
}

bool is_flat(const Type& type) {
  if (!type.trivially_copyable) return false;
  const Specimen specimen({type.size, 256});
  std::byte* next = specimen.get();
  return is_dense(type, specimen.get(), next) && next == specimen.get() + type.size;
}

template <class Visit>
void for_each_element(const Type& type, void* sequence, std::size_t length, const Visit& visit) {
  if (length == 0) return;
  auto* first = static_cast<std::byte*>(type.sequence.first(sequence));
  for (std::size_t i = 0; i < length; ++i) visit(type.element(), first + i * type.element().size);
}

void write_part(Writer& out, const Type& type, void* value, Names& names, std::uint32_t depth) {
  if (depth == max_value_depth) {
    refuse(ErrorKind::limit, "cannot send a value that nests more than ", depth, " levels deep");
  }
  const auto write_inner = [&](const Type& inner, void* place) {
    write_part(out, inner, place, names, depth + 1);
  };
  if (type.kind == Kind::entity) {
    const Entity entity = *static_cast<const Entity*>(value);
    out.number(entity ? names.name_of(entity) : 0);
  } else if (type.kind == Kind::string) {
    out.text(*static_cast<const std::string*>(value));
  } else if (type.kind == Kind::structure) {
    if (type.fields.empty()) out.number(0);
    for (const Field& field : type.fields) write_inner(field.type(), field.locate(value));
  } else if (!is_sequence(type.kind)) {
    out.append({static_cast<const std::byte*>(value), type.size});
  } else {
    const std::size_t length = type.sequence.length(value);
    if (type.kind != Kind::array || length == 0) out.number(length);
    if (type.sequence.first != nullptr) return for_each_element(type, value, length, write_inner);
    for (const bool bit : *static_cast<const std::vector<bool>*>(value)) out.number(bit ? 1 : 0);
  }
}

std::size_t read_length(Reader& in, const Type& type, void* sequence) {
  if (type.kind == Kind::array) {
    const std::size_t length = type.sequence.length(sequence);
    return length == 0 ? in.below(1, "a length") : length;
  }
  const std::size_t length = type.kind == Kind::optional ? in.below(2, "a length") : in.count();
  in.charge(std::uint64_t{length} * type.element().size);
  if (type.sequence.resize == nullptr) {
    refuse(ErrorKind::misuse, "cannot receive a ", type.element().name,
           ": give it a default constructor");
  }
  type.sequence.resize(sequence, length);
  return length;
}

void read_part(Reader& in, const Type& type, void* value, Names& names, std::uint32_t depth) {
  expect(depth < max_value_depth, "a value nests too deeply");
  const auto read_inner = [&](const Type& inner, void* place) {
    read_part(in, inner, place, names, depth + 1);
  };
  if (takes_any_bytes(type)) {
    std::memcpy(value, in.take(type.size).data(), type.size);
  } else if (type.kind == Kind::entity) {
    const std::uint64_t name = in.number();
    *static_cast<Entity*>(value) = name == 0 ? Entity() : names.entity_named(name);
  } else if (type.kind == Kind::string) {
    *static_cast<std::string*>(value) = in.text();
  } else if (type.kind == Kind::structure) {
    if (type.fields.empty()) in.below(1, "a tag");
    for (const Field& field : type.fields) read_inner(field.type(), field.locate(value));
  } else if (!is_sequence(type.kind)) {
    *static_cast<std::byte*>(value) = static_cast<std::byte>(in.below(2, "a bool"));
  } else {
    const std::size_t length = read_length(in, type, value);
    if (type.sequence.first != nullptr) return for_each_element(type, value, length, read_inner);
    for (auto bit : *static_cast<std::vector<bool>*>(value)) bit = in.below(2, "a bool") != 0;
  }
}

}  // namespace

Codec::Codec(const Type& type) : type_(&type) {
  if (type.kind == Kind::opaque) {
    refuse(ErrorKind::misuse, "cannot send a ", type.name,
           " to another process; list its fields with WEFT_REFLECT");
  }
  ShapeList list;
  list.add(type);
  const std::vector<SavedShape> shapes = list.take();
  Hasher hasher;
  write_shapes(hasher, shapes);
  fingerprint_ = hasher.take();
  has_entities_ = std::ranges::count(shapes, Kind::entity, &SavedShape::kind) != 0;
  flat_ = is_flat(type);
}

void Codec::write_fields(Writer& out, const void* value, Names& names) const {
  write_part(out, *type_, const_cast<void*>(value), names, 0);
}

void Codec::read(Reader& in, void* value, Names& names) const {
  if (!flat_) return read_part(in, *type_, value, names, 0);
  std::memcpy(value, in.take(type_->size).data(), type_->size);
}

void Codec::write_stored(Writer& out, const TypeInfo& component, const void* stored,
                         Names& names) const {
  if (!component.in_lanes()) return write(out, stored, names);
  alignas(lane_rows) std::byte whole[largest_in_lanes];
  component.lanes.load(whole, stored);
  write(out, whole, names);
}

}  // namespace weft::detail::wire
