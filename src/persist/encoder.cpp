#include "persist/encoder.hpp"

#include <algorithm>
#include <string>

#include "persist/numbers.hpp"
#include "persist/refuse.hpp"
#include "persist/shapes.hpp"
#include "weft/storage/state.hpp"

namespace weft::detail {
namespace {

void append_bytes(std::vector<std::byte>& bytes, const void* first, std::size_t size) {
  const auto* from = static_cast<const std::byte*>(first);
  bytes.insert(bytes.end(), from, from + size);
}

bool is_leaf(const Type& type) noexcept {
  return is_scalar(type.kind) || type.kind == Type::Kind::enumeration;
}

void append_length(std::vector<std::byte>& bytes, const Type& type, std::size_t length) {
  if (length > none) {
    refuse(ErrorKind::limit, "a string or a vector in a save cannot be longer than ", none);
  }
  append_number(bytes, length, length_bytes(type.kind));
}

void encode_part(std::vector<std::byte>& bytes, const Type& type, void* value, const Type& whole,
                 std::uint32_t depth) {
  if (depth >= max_value_depth) {
    refuse(ErrorKind::limit, "cannot save a ", whole.name, " that nests more than ",
           max_value_depth, " levels deep");
  }
  const std::size_t before = bytes.size();
  if (is_leaf(type)) {
    append_bytes(bytes, value, type.size);
  } else if (type.kind == Type::Kind::string) {
    const auto& text = *static_cast<const std::string*>(value);
    append_length(bytes, type, text.size());
    append_bytes(bytes, text.data(), text.size());
  } else if (type.kind == Type::Kind::structure) {
    for (const Field& field : type.fields) {
      encode_part(bytes, field.type(), field.locate(value), whole, depth + 1);
    }
  } else if (type.sequence.first == nullptr) {
    const auto& bits = *static_cast<const std::vector<bool>*>(value);
    append_length(bytes, type, bits.size());
    for (const bool bit : bits) bytes.push_back(static_cast<std::byte>(bit));
  } else {
    const std::size_t length = type.sequence.length(value);
    const Type& element = type.element();
    append_length(bytes, type, length);
    auto* first = static_cast<std::byte*>(length == 0 ? nullptr : type.sequence.first(value));
    if (is_leaf(element) && depth + 1 < max_value_depth) {
      append_bytes(bytes, first, length * element.size);
    } else {
      for (std::size_t i = 0; i < length; ++i) {
        encode_part(bytes, element, first + i * element.size, whole, depth + 1);
      }
    }
  }
  if (bytes.size() == before) bytes.push_back(std::byte{0});
}

/// With a constant for the commonest sizes, so that a copy needs no call.
void copy_strided(std::byte* to, std::size_t to_stride, const std::byte* from,
                  std::size_t from_stride, std::size_t size, std::size_t count) noexcept {
  const auto copy = [&](auto known) {
    for (std::size_t i = 0; i < count; ++i) {
      std::memcpy(to + i * to_stride, from + i * from_stride, known);
    }
  };
  const bool common = [&]<std::size_t... Sizes>(std::index_sequence<Sizes...> /*sizes*/) {
    return ((size == Sizes && (copy(std::integral_constant<std::size_t, Sizes>{}), true)) || ...);
  }(std::index_sequence<1, 2, 4, 8, 12, 16>{});
  if (!common) copy(size);
}

}  // namespace

Packing::Packing(const TypeInfo& type) : stride_(type.lifetime.size) {
  if (!type.contents().trivially_copyable) return;
  const Specimen specimen(type.lifetime);
  if (!add(type.contents(), specimen.get(), specimen.get())) segments_.clear();
}

bool Packing::add(const Type& type, std::byte* value, const std::byte* whole) {
  if (is_leaf(type)) {
    const auto offset = static_cast<std::size_t>(value - whole);
    if (segments_.empty() || segments_.back().offset + segments_.back().size != offset) {
      segments_.push_back({offset, 0});
    }
    segments_.back().size += type.size;
    bytes_ += type.size;
    return true;
  }
  if (type.kind == Type::Kind::array) {
    const std::uint32_t length = array_length(type);
    const Type& element = type.element();
    for (std::size_t i = 0; i < length; ++i) {
      if (!add(element, value + i * element.size, whole)) return false;
    }
    return length != 0;
  }
  for (const Field& field : type.fields) {
    if (!add(field.type(), static_cast<std::byte*>(field.locate(value)), whole)) return false;
  }
  return !type.fields.empty();
}

void Packing::pack(std::byte* saved, const std::byte* values, std::size_t count) const noexcept {
  for (const Segment& segment : segments_) {
    copy_strided(saved, bytes_, values + segment.offset, stride_, segment.size, count);
    saved += segment.size;
  }
}

void Packing::unpack(std::byte* values, const std::byte* saved, std::size_t count) const noexcept {
  for (const Segment& segment : segments_) {
    copy_strided(values + segment.offset, stride_, saved, bytes_, segment.size, count);
    saved += segment.size;
  }
}

void encode(std::vector<std::byte>& bytes, const Type& type, const void* value) {
  encode_part(bytes, type, const_cast<void*>(value), type, 0);
}

const std::byte* Encoder::after(const std::byte* value, std::size_t rows) const noexcept {
  if (in_lanes_) return row_address(type_, const_cast<std::byte*>(value), rows);
  return value + rows * type_.lifetime.size;
}

std::span<const std::byte> Encoder::encoded(const std::byte* values, std::size_t count,
                                            std::vector<std::byte>& scratch) const {
  if (in_lanes_) {
    alignas(lane_rows) std::byte whole[lane_rows * largest_in_lanes];
    scratch.resize(count * packing_.bytes());
    for (std::size_t first = 0; first < count; first += lane_rows) {
      const std::size_t rows = std::min(lane_rows, count - first);
      for (std::size_t i = 0; i < rows; ++i) {
        type_.lanes.load(whole + i * type_.lifetime.size, after(values, first + i));
      }
      packing_.pack(scratch.data() + first * packing_.bytes(), whole, rows);
    }
    return scratch;
  }
  if (packing_.flat()) return {values, count * packing_.bytes()};
  if (packing_.empty()) {
    scratch.clear();
    for (std::size_t i = 0; i < count; ++i) encode(scratch, contents_, after(values, i));
  } else {
    scratch.resize(count * packing_.bytes());
    packing_.pack(scratch.data(), values, count);
  }
  return scratch;
}

}  // namespace weft::detail
