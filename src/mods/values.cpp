#include "mods/values.hpp"

#include <algorithm>

#include "mods/copy.hpp"
#include "runtime/ready.hpp"

namespace weft::detail::mods {
namespace {

using runtime::Scalar;

template <class Bits>
Bits bits_at(const std::byte* value) noexcept {
  Bits bits;
  std::memcpy(&bits, value, sizeof(bits));
  return bits;
}

/// Only an exponent of all ones carries into the sign.
constexpr std::uint32_t carry_of(std::uint32_t single) noexcept {
  return (single & 0x7f800000U) + 0x00800000U;
}

/// Null if it is sound.
const char* find_flaw(Scalar scalar, const Type& type, const std::byte* value) noexcept {
  if (scalar == Scalar::boolean && *value > std::byte{1}) return "a bool that is neither 0 nor 1";
  if (scalar == Scalar::f32 || scalar == Scalar::f64) {
    const bool finite = scalar == Scalar::f32 ? carry_of(bits_at<std::uint32_t>(value)) >> 31 == 0
                                              : (~bits_at<std::uint64_t>(value) >> 52 & 0x7ff) != 0;
    return finite ? nullptr : "a number that is not finite";
  }
  const auto is_it = [&](const Enumerator& known) {
    return std::memcmp(&known.bits, value, type.size) == 0;
  };
  return type.enumerators.empty() || std::ranges::any_of(type.enumerators, is_it)
             ? nullptr
             : "a number that its enum does not have";
}

}  // namespace

bool write_finite_floats(const runtime::View& view, const runtime::Column& column,
                         const std::byte* __restrict values) noexcept {
  const auto is_single = [](const runtime::SchemaField& field) {
    return field.scalar == Scalar::f32;
  };
  if (!view.is_flat() || !view.fits(column) ||
      !std::ranges::all_of(view.schema().fields, is_single)) {
    return false;
  }
  std::byte* __restrict inner = column.first;
  std::uint32_t carried = 0;
  const auto write = [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; at += sizeof(float)) {
      const auto bits = bits_at<std::uint32_t>(values + at);
      std::memcpy(inner + at, &bits, sizeof(bits));
      carried |= carry_of(bits);
    }
  };
  // This waits for no memory, so it asks for the next page, which mostly lies just after.
  constexpr std::size_t piece = 512;
  const std::size_t bytes = column.count * view.size();
  std::size_t done = 0;
  for (; bytes - done >= piece; done += piece) {
    prefetch_range(inner, bytes + done, piece);
    write(done, done + piece);
  }
  write(done, bytes);
  return carried >> 31 == 0;
}

void check_values(const runtime::View& view, const std::byte* values, const std::byte* before,
                  std::size_t count) {
  const std::vector<runtime::SchemaField>& fields = view.schema().fields;
  const bool own = view.type().keeper != nullptr;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const runtime::SchemaField& field = fields[i];
    const Type& type = *view.field_types()[i];
    const bool floating = type.kind == Type::Kind::floating;
    if (field.scalar != Scalar::boolean && type.enumerators.empty() && (own || !floating)) continue;
    for (std::size_t row = 0; row < count; ++row) {
      for (std::size_t element = 0; element < field.elements(); ++element) {
        const std::size_t at = row * view.size() + field.offset + element * type.size;
        const char* flaw = find_flaw(field.scalar, type, values + at);
        if (flaw == nullptr) continue;
        if (before != nullptr && std::memcmp(before + at, values + at, type.size) == 0) continue;
        fault("gave ", view.name(), ".", field.name, " ", flaw);
      }
    }
  }
}

void check_rules(const Manifest::KnownType& type, const void* inner) {
  for (const ValueRule& rule : type.rules) {
    if (!rule.holds(inner)) fault("made a ", type.view->name(), " that the host does not accept");
  }
}

void check_rules(const Manifest::KnownType& type, const std::byte* outer, const void* base) {
  if (type.rules.empty()) return;
  const runtime::Given given{type.view.get(), outer};
  const runtime::Ready made =
      base == nullptr ? runtime::Ready({&given, 1}) : runtime::Ready(given, base);
  check_rules(type, made.values()[0]);
}

}  // namespace weft::detail::mods
