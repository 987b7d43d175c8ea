#include "persist/nans.hpp"

#include <algorithm>

#include "persist/numbers.hpp"
#include "persist/wide/kernels.hpp"

namespace weft::detail {
namespace {

void replace_nan(std::byte* number, std::uint32_t size) noexcept {
  if (size == 4 && (read_number(number, 4) & 0x7fffffffU) > 0x7f800000U) {
    write_number(number, 0x7fc00000U, 4);
  }
  if (size == 8 && (read_number(number, 8) & ~0ULL >> 1) > 0x7ffULL << 52) {
    write_number(number, 0x7ff8ULL << 48, 8);
  }
}

void replace_nans(const SavedValue& value) {
  if (value.kind() == Type::Kind::floating) {
    replace_nan(const_cast<std::byte*>(value.bytes().data()), value.shape().size);
  }
  value.each([](std::size_t /*index*/, const SavedValue& part) { replace_nans(part); });
}

/// The top half of a double is taken for a float, which also suspects the very largest doubles.
bool suspects_nan(std::span<const std::byte> values, std::span<const std::int32_t> masks) noexcept {
  const auto kernel = byte_kernels().exceeds_infinity;
  for (std::size_t start = 0; start < values.size(); start += masks.size_bytes()) {
    const std::size_t count = std::min(masks.size(), (values.size() - start) / 4);
    if (kernel(values.data() + start, masks.data(), count)) return true;
  }
  return false;
}

}  // namespace

NanFilter::NanFilter(std::span<const SavedShape> shapes, std::uint32_t shape)
    : shapes_(shapes), shape_(shape) {
  if (!shapes[shape].fixed) return;
  find_floats(shape, 0);
  const std::uint32_t stride = shapes[shape].least_bytes;
  const auto misaligned = [](const Float& number) { return number.offset % 4 != 0; };
  if (floats_.empty() || stride % 4 != 0 || std::ranges::any_of(floats_, misaligned)) return;
  masks_.resize(std::size_t{stride / 4} * (stride <= 256 ? 64 : 1));
  for (std::size_t start = 0; start < masks_.size(); start += stride / 4) {
    for (const Float& number : floats_) {
      masks_[start + (number.offset + number.size) / 4 - 1] = 0x7fffffff;
    }
  }
}

void NanFilter::find_floats(std::uint32_t index, std::uint32_t offset) {
  const SavedShape& shape = shapes_[index];
  if (shape.kind == Type::Kind::floating) floats_.push_back({offset, shape.size});
  for (std::uint32_t i = 0; shape.kind == Type::Kind::array && i < shape.size; ++i) {
    const std::size_t before = floats_.size();
    find_floats(shape.element, offset + i * shapes_[shape.element].least_bytes);
    if (floats_.size() == before) break;
  }
  for (const SavedField& field : shape.fields) {
    find_floats(field.shape, offset);
    offset += shapes_[field.shape].least_bytes;
  }
}

std::span<const std::byte> NanFilter::filtered(std::span<const std::byte> values) {
  const SavedShape& shape = shapes_[shape_];
  if (shape.fixed && (floats_.empty() || (!masks_.empty() && !suspects_nan(values, masks_)))) {
    return values;
  }
  copy_.assign(values.begin(), values.end());
  if (!shape.fixed) replace_nans(SavedValue(shapes_.data(), shape_, copy_.data()));
  for (const Float& number : floats_) {
    for (std::size_t at = number.offset; at < copy_.size(); at += shape.least_bytes) {
      replace_nan(&copy_[at], number.size);
    }
  }
  return copy_;
}

}  // namespace weft::detail
