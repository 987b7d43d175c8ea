#include "runtime/definition.hpp"

#include <algorithm>
#include <cstring>

#include "persist/refuse.hpp"

namespace weft::detail::runtime {
namespace {

const Type& type_at(const void* type) noexcept { return *static_cast<const Type*>(type); }

std::size_t length_of_field(const void* field, const void* /*array*/) noexcept {
  return static_cast<const SchemaField*>(field)->count;
}

void* locate_field(const void* field, void* object) noexcept {
  return static_cast<std::byte*>(object) + static_cast<const SchemaField*>(field)->offset;
}

void copy_defaults(const void* schema, void* place) {
  std::ranges::copy(static_cast<const Schema*>(schema)->defaults, static_cast<std::byte*>(place));
}

Schema checked(Schema schema) {
  check_name(schema.name, ".:", "a type or a system");
  if (schema.name.starts_with("weft::")) {
    refuse(ErrorKind::misuse, "cannot define ", schema.name, ": such names are Weft's own");
  }
  check_layout(schema);
  schema.defaults.resize(schema.size);
  for (const SchemaField& field : schema.fields) {
    check_name(field.name, "", joined("a field of ", schema.name));
    if (field.scalar == Scalar::text) {
      refuse(ErrorKind::misuse, schema.name, ".", field.name,
             " is text, which only stands for a string of a C++ type; use an array of bytes");
    }
    const std::span value = std::span(schema.defaults).subspan(field.offset, field.bytes());
    if (field.scalar == Scalar::boolean && std::ranges::max(value) > std::byte{1}) {
      refuse(ErrorKind::misuse, "the default of ", schema.name, ".", field.name, " is not a bool");
    }
  }
  return schema;
}

}  // namespace

Definition::Definition(Schema schema)
    : schema_(checked(std::move(schema))),
      identity_(joined(schema_.size, schema_.sparse ? " sparse" : "")) {
  fields_.reserve(schema_.fields.size());
  for (const SchemaField& field : schema_.fields) {
    fields_.push_back({field.name, {&type_at, &describe(field)}, {&locate_field, &field}});
    identity_ +=
        joined(" ", field.name, ":", name_of(field.scalar), "*", field.count, "@", field.offset);
  }
  const std::size_t size = std::max<std::size_t>(schema_.size, 1);
  type_ = {Type::Kind::structure, schema_.name, size, fields_};
  type_.named = type_.trivially_copyable = true;
  type_.construct = {&copy_defaults, &schema_};

  name_ = {schema_.name, &module_marker, nullptr, identity_.c_str()};
  // The largest alignment that a struct of this size can have.
  const Lifetime lifetime{size, std::min<std::size_t>(size & (0 - size), 64)};
  const Storage storage = schema_.sparse ? Storage::sparse : Storage::table;
  info_ = {&name_,  nullptr,         lifetime, no_capacity, hash_name(schema_.name),
           storage, fields_.empty(), true,     nullptr};
  info_.contents = {&type_at, &type_};
  info_.keeper = this;
}

const Type& Definition::describe(const SchemaField& field) {
  const Type& element = type_for(field.scalar);
  if (field.count == 0) return element;
  Type& array = arrays_.emplace_back(Type{Type::Kind::array, "array", field.bytes()});
  array.element = {&type_at, &element};
  array.sequence.length = {&length_of_field, &field};
  array.sequence.first = [](void* first) noexcept { return first; };
  array.trivially_copyable = true;
  return array;
}

}  // namespace weft::detail::runtime
