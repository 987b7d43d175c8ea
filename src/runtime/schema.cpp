#include "runtime/schema.hpp"

#include <algorithm>

#include "persist/refuse.hpp"

namespace weft::detail::runtime {
namespace {

struct ScalarInfo {
  std::string_view name;
  const Type& (*type)() noexcept;
};

constexpr ScalarInfo scalars[] = {{"bool", &type_of<bool>},         {"i8", &type_of<std::int8_t>},
                                  {"u8", &type_of<std::uint8_t>},   {"i16", &type_of<std::int16_t>},
                                  {"u16", &type_of<std::uint16_t>}, {"i32", &type_of<std::int32_t>},
                                  {"u32", &type_of<std::uint32_t>}, {"i64", &type_of<std::int64_t>},
                                  {"u64", &type_of<std::uint64_t>}, {"f32", &type_of<float>},
                                  {"f64", &type_of<double>},        {"entity", &type_of<Entity>},
                                  {"text", &type_of<char>}};

void check_field(const Schema& schema, const SchemaField& field) {
  const auto fail_unless = [&](bool holds, const auto&... parts) {
    if (!holds) refuse(ErrorKind::misuse, schema.name, ".", field.name, parts...);
  };
  const std::size_t each = type_for(field.scalar).size;
  fail_unless(field.count <= schema.size && field.offset <= schema.size &&
                  field.bytes() <= schema.size - field.offset,
              " does not lie within the ", schema.size, " bytes of its struct");
  fail_unless(field.offset % each == 0 && schema.size % each == 0, " is not aligned to ", each,
              " bytes in an array of its struct");
  fail_unless(field.scalar != Scalar::text || field.count != 0, " is text, so it needs a count");
  for (const SchemaField& other : std::span(schema.fields.data(), &field)) {
    fail_unless(other.name != field.name, " is listed twice");
    fail_unless(other.offset + other.bytes() <= field.offset ||
                    field.offset + field.bytes() <= other.offset,
                " overlaps ", other.name);
  }
}

}  // namespace

Scalar to_scalar(std::uint64_t kind, std::string_view field) {
  if (kind == 0 || kind > std::size(scalars)) {
    refuse(ErrorKind::misuse, "the field ", field, " has the kind ", kind, ", which is unknown");
  }
  return static_cast<Scalar>(kind);
}

const Type& type_for(Scalar scalar) noexcept {
  return scalars[static_cast<std::size_t>(scalar) - 1].type();
}

std::string_view name_of(Scalar scalar) noexcept {
  return scalars[static_cast<std::size_t>(scalar) - 1].name;
}

std::optional<Scalar> scalar_of(const Type& type) noexcept {
  if (type.kind == Type::Kind::enumeration) return scalar_of(type.element());
  if (type.kind == Type::Kind::string) return Scalar::text;
  if (type.name == "char") return Scalar::i8;
  for (std::size_t i = 0; i < std::size(scalars); ++i) {
    const Type& known = scalars[i].type();
    if (known.kind == type.kind && known.size == type.size) return static_cast<Scalar>(i + 1);
  }
  return std::nullopt;
}

void check_name(std::string_view name, std::string_view also, std::string_view what) {
  if (name.empty()) refuse(ErrorKind::misuse, what, " has no name");
  if (name.size() > max_name_length) {
    refuse(ErrorKind::limit, "the name of ", what, " is longer than ", max_name_length, " bytes");
  }
  const auto allowed = [&](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_' || also.find(letter) != also.npos;
  };
  const auto wrong = std::ranges::find_if_not(name, allowed);
  if (wrong == name.end()) return;
  refuse(ErrorKind::misuse, "the name of ", what, " may have only ASCII letters, digits and _",
         also, ", but has another byte after \"", std::string_view(name.begin(), wrong), "\"");
}

void check_layout(const Schema& schema) {
  if (schema.size > max_value_size || schema.fields.size() > max_fields) {
    refuse(ErrorKind::limit, schema.name, " cannot have more than ", max_fields, " fields or ",
           max_value_size, " bytes");
  }
  if (schema.fields.empty() && schema.size != 0) {
    refuse(ErrorKind::misuse, schema.name, " has ", schema.size,
           " bytes but lists no fields; a tag has a size of 0");
  }
  for (const SchemaField& field : schema.fields) {
    check_name(field.name, ".[]", joined("a field of ", schema.name));
    check_field(schema, field);
  }
}

}  // namespace weft::detail::runtime
