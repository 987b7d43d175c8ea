#include "persist/shapes.hpp"

#include <algorithm>

#include "persist/numbers.hpp"
#include "persist/refuse.hpp"

namespace weft::detail {
namespace {

template <class Member>
void require_distinct_names(const SavedShape& shape, const std::vector<Member>& members) {
  std::vector<std::string_view> names;
  names.reserve(members.size());
  for (const Member& member : members) names.push_back(member.name);
  std::ranges::sort(names);
  const auto repeated = std::ranges::adjacent_find(names);
  if (repeated != names.end()) require(false, shape.name, " has two of ", *repeated);
}

void check_shape(std::span<const SavedShape> shapes, const SavedShape& shape) {
  using enum Type::Kind;
  const Type::Kind kind = shape.kind;
  require(kind != opaque && kind <= structure, "a shape is of no known kind");
  require((kind == structure || shape.fields.empty()) &&
              (kind == enumeration || shape.enumerators.empty()),
          kind_name(kind), " has members");
  if (is_number(kind)) {
    require(
        std::has_single_bit(shape.size) && shape.size <= 8 && (kind != floating || shape.size >= 4),
        kind_name(kind), " has ", shape.size, " bytes");
  }
  if (is_sequence(kind) || kind == enumeration) {
    require(shape.element < shapes.size(), kind_name(kind), " is of a shape that is not listed");
  }
  if (kind == enumeration) {
    const Type::Kind held = shapes[shape.element].kind;
    require(is_integer(held) || held == boolean, "the enum ", shape.name, " holds no integer");
    if (shape.enumerators.size() > max_enumerators) {
      refuse(ErrorKind::limit, "the enum ", shape.name, " has more than ", max_enumerators,
             " enumerators");
    }
  }
  for (const SavedField& field : shape.fields) {
    require(field.shape < shapes.size(), shape.name, ".", field.name, " has no listed shape");
  }
  require_distinct_names(shape, shape.fields);
  require_distinct_names(shape, shape.enumerators);
}

/// Gives how many levels every value has. Only a vector or an optional may lead back to a shape.
std::uint32_t measure_shape(std::span<SavedShape> shapes, std::vector<std::uint32_t>& heights,
                            std::uint32_t index, std::uint32_t depth) {
  using enum Type::Kind;
  if (depth + heights[index] > max_value_depth) {
    refuse(ErrorKind::limit, "a saved type contains itself, or nests more than ", max_value_depth,
           " levels deep");
  }
  if (heights[index] != 0) return heights[index];
  SavedShape& shape = shapes[index];
  std::uint64_t bytes = length_bytes(shape.kind);
  std::uint32_t height = 1;
  shape.fixed = bytes == 0;
  shape.unchecked = shape.fixed && shape.kind != boolean;
  const auto include = [&](std::uint32_t part, std::uint64_t count) {
    height = std::max(height, 1 + measure_shape(shapes, heights, part, depth + 1));
    bytes += count * shapes[part].least_bytes;
    shape.fixed = shape.fixed && shapes[part].fixed;
    shape.unchecked = shape.unchecked && shapes[part].unchecked;
  };
  if (is_scalar(shape.kind)) {
    bytes = shape.size = is_number(shape.kind) ? shape.size : shape.kind == boolean ? 1 : 8;
  }
  if (shape.kind == enumeration) include(shape.element, 1);
  if (shape.kind == array && shape.size != 0) include(shape.element, shape.size);
  for (const SavedField& field : shape.fields) include(field.shape, 1);
  if (bytes > max_shape_bytes) {
    refuse(ErrorKind::limit, "a saved value cannot take more than ", max_shape_bytes, " bytes");
  }
  shape.unchecked = shape.unchecked && bytes != 0;
  shape.least_bytes = std::max(1U, static_cast<std::uint32_t>(bytes));
  return heights[index] = height;
}

}  // namespace

std::string_view kind_name(Type::Kind kind) noexcept {
  constexpr std::string_view names[] = {"an unreflected type",
                                        "a bool",
                                        "a signed integer",
                                        "an unsigned integer",
                                        "a floating-point number",
                                        "an enum",
                                        "a string",
                                        "an entity",
                                        "an array",
                                        "a vector",
                                        "an optional",
                                        "a struct"};
  return names[static_cast<std::size_t>(kind) % std::size(names)];
}

Type::Kind saved_kind(const Type& type) noexcept {
  const bool plain_char = type.kind == Type::Kind::unsigned_integer && type.name == "char";
  return plain_char ? Type::Kind::signed_integer : type.kind;
}

std::uint32_t array_length(const Type& type) noexcept {
  // An array's length does not depend on the object, which is not read.
  return static_cast<std::uint32_t>(type.sequence.length(tag_bytes));
}

void measure(std::span<SavedShape> shapes) {
  if (shapes.size() > max_shapes) {
    refuse(ErrorKind::limit, "a save cannot have more than ", max_shapes, " shapes");
  }
  for (const SavedShape& shape : shapes) check_shape(shapes, shape);
  std::vector<std::uint32_t> heights(shapes.size());
  for (std::uint32_t index = 0; index < shapes.size(); ++index) {
    measure_shape(shapes, heights, index, 0);
  }
}

std::uint32_t ShapeList::add(const Type& type) {
  using enum Type::Kind;
  SavedShape shape{saved_kind(type)};
  if (shape.kind != structure && !(shape.kind == enumeration && type.named)) {
    if (type.element != nullptr) shape.element = add(type.element());
    if (is_scalar(shape.kind)) shape.size = static_cast<std::uint32_t>(type.size);
    if (shape.kind == array) shape.size = array_length(type);
    const auto [entry, fresh] = unnamed_.try_emplace({shape.kind, shape.size, shape.element},
                                                     static_cast<std::uint32_t>(shapes_.size()));
    if (fresh) shapes_.push_back(std::move(shape));
    return entry->second;
  }
  const auto [entry, fresh] = named_.try_emplace(&type, static_cast<std::uint32_t>(shapes_.size()));
  if (!fresh) return entry->second;
  shapes_.emplace_back();
  shape.name = type.name;
  shape.version = type.version;
  if (shape.kind == enumeration) shape.element = add(type.element());
  for (const Field& field : type.fields) {
    shape.fields.push_back({std::string(field.name), add(field.type())});
  }
  for (const Enumerator& enumerator : type.enumerators) {
    const SavedShape& held = shapes_[shape.element];
    shape.enumerators.push_back(
        {std::string(enumerator.name), held.kind == signed_integer
                                           ? sign_extended(enumerator.bits, held.size)
                                           : enumerator.bits});
  }
  shapes_[entry->second] = std::move(shape);
  return entry->second;
}

std::vector<SavedShape> ShapeList::take() {
  measure(shapes_);
  return std::move(shapes_);
}

std::size_t check_value(std::span<const SavedShape> shapes, std::uint32_t index,
                        std::span<const std::byte> bytes, std::uint32_t depth) {
  using enum Type::Kind;
  const SavedShape& shape = shapes[index];
  require(bytes.size() >= shape.least_bytes, "a value is cut short");
  if (shape.unchecked) return shape.least_bytes;
  if (depth >= max_value_depth) {
    refuse(ErrorKind::limit, "a saved value nests more than ", max_value_depth, " levels deep");
  }
  if (shape.kind == enumeration) return check_value(shapes, shape.element, bytes, depth);
  if (shape.kind == boolean) {
    require(bytes[0] <= std::byte{1}, "a bool is neither true nor false");
    return 1;
  }
  std::size_t used = length_bytes(shape.kind);
  const std::uint64_t count = used == 0 ? shape.size : read_number(bytes.data(), used);
  if (shape.kind == structure) {
    for (const SavedField& field : shape.fields) {
      used += check_value(shapes, field.shape, bytes.subspan(used), depth + 1);
    }
  } else {
    const std::uint64_t each = shape.kind == string ? 1 : shapes[shape.element].least_bytes;
    require(shape.kind != optional || count <= 1, "an optional has ", count, " values");
    require(count * each <= bytes.size() - used, kind_name(shape.kind), " is cut short");
    if (shape.kind == string || shapes[shape.element].unchecked) {
      used += static_cast<std::size_t>(count * each);
    } else {
      for (std::uint64_t i = 0; i < count; ++i) {
        used += check_value(shapes, shape.element, bytes.subspan(used), depth + 1);
      }
    }
  }
  require(used != 0 || bytes[0] == std::byte{0}, "an empty value is not zero");
  return std::max<std::size_t>(used, 1);
}

}  // namespace weft::detail
