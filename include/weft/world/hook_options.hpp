#pragma once

#include <cstdint>

namespace weft {

struct HookOptions {
  /// `on_match` also runs at once for present matches, and `on_unmatch` when the world is
  /// destroyed.
  bool existing = false;
  /// It also runs for what a `restore` or an abort changes, and may change only unversioned data.
  bool on_restore = false;
};

/// For `World::off`. `HookId{}` is no hook's.
enum class HookId : std::uint64_t {};

namespace detail {

/// A construct hook is run as a match hook.
enum class HookKind : std::uint8_t { match, unmatch, replace, construct };

/// Defined by the query layer.
template <HookKind Kind, class Function>
struct FunctionHook;

}  // namespace detail
}  // namespace weft
