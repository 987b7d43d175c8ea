// What a transaction may do, and what each call needs.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include "weft/query/query.hpp"

namespace weft {

/// Components, resources or events that may be read. They may be incomplete.
template <class... Ts>
struct Read {};

/// Components or resources that may be read and written. They may be incomplete.
template <class... Ts>
struct Write {};

/// Everything: also structure, commands, events and hooks.
struct FullAccess {};

namespace detail {

template <class Permission>
constexpr bool refuse_permission() noexcept {
  static_assert(always_false<Permission>,
                "weft: a permission is Read<Ts...>, Write<Ts...> or FullAccess");
  return true;
}

template <class Permission>
struct PermissionOf {
  static_assert(refuse_permission<Permission>());
  using Reads = TypeList<>;
  using Writes = TypeList<>;
};
template <class... Ts>
struct PermissionOf<Read<Ts...>> {
  using Reads = TypeList<std::remove_const_t<Ts>...>;
  using Writes = TypeList<>;
};
template <class... Ts>
struct PermissionOf<Write<Ts...>> {
  using Reads = TypeList<std::remove_const_t<Ts>...>;
  using Writes = Reads;
};
template <>
struct PermissionOf<FullAccess> {
  using Reads = TypeList<>;
  using Writes = TypeList<>;
};

/// A type, which may be incomplete, at run time.
struct Claim {
  const TypeName* name;
  std::uint32_t hash;
};

template <class... Ts>
inline constexpr Claim claim_list[sizeof...(Ts) + 1] = {
    {&type_name<Ts>, hash_name(type_name<Ts>.text)}..., {}};

template <class... Ts>
constexpr std::span<const Claim> claims_of(TypeList<Ts...> /*types*/) noexcept {
  return {claim_list<Ts...>, sizeof...(Ts)};
}

struct Claims {
  std::span<const Claim> reads;  ///< With the writes among them.
  std::span<const Claim> writes;
  bool full = false;
};

/// Whether `held` allows all that `wanted` does.
bool covers(const Claims& held, const Claims& wanted) noexcept;

template <class... Permissions>
struct Rights {
  using Reads = typename Distinct<Joined<typename PermissionOf<Permissions>::Reads...>>::Type;
  using Writes = typename Distinct<Joined<typename PermissionOf<Permissions>::Writes...>>::Type;
  static constexpr bool full = (std::is_same_v<Permissions, FullAccess> || ...);
  static constexpr bool only_reads = !full && Writes::size == 0;
  static constexpr Claims claims{claims_of(Reads{}), claims_of(Writes{}), full};

  template <class T>
  static constexpr bool reads = full || is_in<T, Reads>;
  /// False for a const type.
  template <class T>
  static constexpr bool writes = !std::is_const_v<T> && (full || is_in<T, Writes>);

  template <class Other>
  static constexpr bool include =
      full || (!Other::full && is_subset(typename Other::Reads{}, Reads{}) &&
               is_subset(typename Other::Writes{}, Writes{}));
};

template <class Held, class... Rs, class... Ws>
auto find_lacking(TypeList<Rs...> /*reads*/, TypeList<Ws...> /*writes*/)
    -> Joined<std::conditional_t<Held::template writes<Ws>, TypeList<>, TypeList<Write<Ws>>>...,
              std::conditional_t<Held::template reads<Rs>, TypeList<>, TypeList<Read<Rs>>>...,
              TypeList<FullAccess>>;

template <class First, class... Rest>
First first_of(TypeList<First, Rest...> /*list*/);

/// A permission that `Wanted` has and `Held` lacks.
template <class Held, class Wanted>
using Lacking = decltype(detail::first_of(
    find_lacking<Held>(typename Wanted::Reads{}, typename Wanted::Writes{})));

/// The compiler names it as it reports the error.
template <class Permission>
struct MissingPermission;

template <class Missing>
inline constexpr bool is_missing_read = false;
template <class T>
inline constexpr bool is_missing_read<MissingPermission<Read<T>>> = true;

template <class Missing>
constexpr bool refuse() noexcept {
  constexpr bool full = std::is_same_v<Missing, MissingPermission<FullAccess>>;
  static_assert(!full,
                "weft: this needs FullAccess, which covers structure, commands, events and hooks; "
                "add it to the transaction's permissions");
  static_assert(!is_missing_read<Missing>,
                "weft: the transaction may not read this type; add the Read<T> that "
                "MissingPermission<...> names to its permissions");
  static_assert(
      full || is_missing_read<Missing>,
      "weft: the transaction may not write this type (unversioned data needs Write even "
      "to be read); add the Write<T> that MissingPermission<...> names to its permissions");
  return false;
}

template <class Permission, bool Granted>
constexpr bool require() noexcept {
  if constexpr (!Granted) return refuse<MissingPermission<Permission>>();
  return true;
}

template <class Rights, class T, bool Writing>
constexpr bool require_type() noexcept {
  using Plain = std::remove_const_t<T>;
  if constexpr (Writing || is_unversioned<Plain>) {
    return require<Write<Plain>, Rights::template writes<Plain>>();
  } else {
    return require<Read<Plain>, Rights::template reads<Plain>>();
  }
}

/// What a parameter or a term needs. Filters need nothing.
template <class Rights, class Spelled, class Bare = std::remove_cvref_t<Spelled>>
struct Needs {
  static constexpr bool met() noexcept {
    using Component = typename Parameter<Spelled>::Component;
    if constexpr (!std::is_void_v<Component>) {
      return require_type<Rights, Component, writes_row<Spelled>>();
    }
    return true;
  }
};

template <class Rights, class... Ps>
constexpr bool require_all(TypeList<Ps...> /*parameters*/) noexcept {
  return (Needs<Rights, Ps>::met() && ...);
}

template <class Rights, class Spelled, class T>
struct Needs<Rights, Spelled, Res<T>> {
  static constexpr bool met() noexcept { return require_type<Rights, T, !std::is_const_v<T>>(); }
};
template <class Rights, class Spelled, class T>
struct Needs<Rights, Spelled, Lookup<T>> {
  static constexpr bool met() noexcept { return require_type<Rights, T, false>(); }
};
template <class Rights, class Spelled, class T>
struct Needs<Rights, Spelled, Parent<T>> : Needs<Rights, Lookup<T>> {};
template <class Rights, class Spelled, class R>
struct Needs<Rights, Spelled, Targets<R>> : Needs<Rights, Lookup<R>> {};
template <class Rights, class Spelled, class R>
struct Needs<Rights, Spelled, Sources<R>> : Needs<Rights, Lookup<R>> {};
template <class Rights, class Spelled, class... Terms>
struct Needs<Rights, Spelled, Query<Terms...>> {
  static constexpr bool met() noexcept { return require_all<Rights>(TypeList<Terms...>{}); }
};
template <class Rights, class Spelled>
struct Needs<Rights, Spelled, Commands> {
  static constexpr bool met() noexcept { return require<FullAccess, Rights::full>(); }
};

template <class Rights, class Function>
constexpr bool require_signature() noexcept {
  if constexpr (HasSignature<Function>) {
    return require_all<Rights>(typename FunctionOf<Function>::Parameters{});
  }
  return true;
}

}  // namespace detail
}  // namespace weft
