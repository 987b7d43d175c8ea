#pragma once

#include <cstddef>

#include "mods/manifest.hpp"

namespace weft::detail::mods {

/// Faults unless each bool is 0 or 1, each enum is one of its reflected enumerators, and in a type
/// of the host's each number is finite. A field that is as in `before`, unless that is null,
/// passes.
void check_values(const runtime::View& view, const std::byte* values, const std::byte* before,
                  std::size_t count);

/// Writes and checks in one loop, for the commonest kind of column. False if it is of another kind,
/// or must be checked in full; it may then have been written.
bool write_finite_floats(const runtime::View& view, const runtime::Column& column,
                         const std::byte* values) noexcept;

/// Faults unless a value in the world keeps the host's rules.
void check_rules(const Manifest::KnownType& type, const void* inner);

/// The same for the value that `outer` would make, from a copy of `base` unless that is null.
void check_rules(const Manifest::KnownType& type, const std::byte* outer, const void* base);

}  // namespace weft::detail::mods
