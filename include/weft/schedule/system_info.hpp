// A system as data, for the compiled planner.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "weft/query/signature.hpp"

namespace weft::detail {

struct MemberInfo {
  const Signature* signature = nullptr;  ///< Null if the system lacks the member.
  bool writes_state = false;
  /// `reduction` is null if nothing matched. A member that returns nothing gives true.
  bool (*call)(const Scope& scope, const Word* segment, void* reduction) = nullptr;
};

struct ReductionInfo {
  Lifetime lifetime;
  void (*fold)(void* state, void* into, void* next) = nullptr;  ///< Null if there is no `reduce`.
  const Type& (*contents)() noexcept = nullptr;
};

/// In the order in which they run.
enum Member : std::uint8_t {
  member_enabled,
  member_init,
  member_start,
  member_each,
  member_finish
};
inline constexpr std::size_t member_count = 5;

struct SystemInfo {
  const TypeInfo* type = nullptr;
  void (*make_state)(World& world) = nullptr;  ///< Null if there is no default.
  InstallHooks install_hooks = nullptr;
  MemberInfo members[member_count];  ///< `each` has kernels instead of a call.
  Kernels kernels;
  ReductionInfo reduction;
  /// A name with no module stands for every system that goes by it, qualified or not.
  std::span<const TypeName* const> after;
  std::span<const TypeName* const> before;
  std::span<const TypeName* const> needs;
  std::uint64_t every = 1;
  std::size_t budget = 0;  ///< 0 for none.
  bool any_thread = false;
  bool rebuilds_grid = false;  ///< It takes `World&`, and changes no entity.
  /// For a system that is defined at run time: what its calls get as `Scope::function`, and what
  /// keeps all of this.
  void* context = nullptr;
  const Keeper* keeper = nullptr;
};

struct Condition {
  const TypeInfo* type;
  bool (*holds)(void* resource);
};

struct Entry {
  const SystemInfo* system;
  std::span<const Condition> conditions;
};

/// Whether a name that was given as text is the system's.
bool goes_by(const SystemInfo& system, std::string_view name);

}  // namespace weft::detail
