// What a parameter means: its terms, and how a loop makes its argument. These are the parameters
// about the row itself.
//
// `open` runs once for a segment and gives a pointer, from which `at` makes each row's argument.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "weft/query/parameters.hpp"
#include "weft/query/signature.hpp"
#include "weft/world/archetype.hpp"

namespace weft::detail {

/// Lets a temporary bind to a reference parameter for the length of the call.
template <class T>
WEFT_INLINE T& lvalue(T&& value) noexcept {  // NOLINT(*-missing-std-forward)
  return static_cast<T&>(value);
}

/// Where a parameter's first term is, and its column or tape.
struct Place {
  std::uint8_t term = 0;
  std::uint8_t slot = no_slot;
};

template <class T>
constexpr Term term_for(Role role, Touch access = Touch::filter) noexcept {
  using Plain = Sought<T>;
  Term term{role, access, &type_info<Plain>, storage_of<Plain>};
  term.duty = duty_of<Plain>;
  term.in_lanes = in_lanes<Plain>;
  return term;
}

template <class T>
inline constexpr Touch access_to = std::is_const_v<T> ? Touch::read : Touch::write;

/// Reported from one place, so that a mistake gives a single error.
enum class Mistake : std::uint8_t {
  no_mistake,
  by_value,
  empty_any_of,
  archetype_in_filter,
  no_effect,
  indexed_write,
  link_changes
};

struct AnyParameter {
  static constexpr Mistake mistake = Mistake::no_mistake;
  static constexpr bool carries_data = false;  ///< It is in a range-for's tuple.
  using Component = void;                      ///< That it reads or writes in the row.
  using Watched = TypeList<>;                  ///< Components whose changes it sees in other rows.
  using Distant = TypeList<>;                  ///< Components that it reads in other rows.
  using Inherited = TypeList<>;                ///< Those that it reads in the parent's row.
  template <bool Gathered>
  WEFT_INLINE static void* open(const Scope& /*scope*/, const Word* /*segment*/, Place /*place*/) {
    return nullptr;
  }
};

/// A parameter with a column of `T`.
template <class T>
struct ColumnParameter : AnyParameter {
  static constexpr Mistake mistake =
      is_indexed<T> && !std::is_const_v<T> ? Mistake::indexed_write : Mistake::no_mistake;
  static constexpr bool carries_data = true;
  using Element = T;
  template <bool Gathered>
  WEFT_INLINE static auto* open(const Scope& /*scope*/, const Word* segment, Place place) {
    return static_cast<std::conditional_t<Gathered, Batch, T>*>(
        segment[segment_head + place.slot].pointer);
  }
  WEFT_INLINE static T* address(T* column, std::size_t row) {
    return is_tag<std::remove_const_t<T>> ? column : column + row;
  }
  WEFT_INLINE static T* address(Batch* column, std::size_t row) {
    return static_cast<T*>(column->values[row]);
  }
};

template <class T>
struct RequiredParameter : ColumnParameter<T> {
  using Component = std::remove_const_t<T>;
  using Value = T&;
  static constexpr Term terms[1] = {term_for<T>(Role::required, access_to<T>)};
  WEFT_INLINE static T& at(auto* column, std::size_t row, const Scope& /*scope*/) {
    return *ColumnParameter<T>::address(column, row);
  }
};

template <class T>
struct OptionalParameter : ColumnParameter<T> {
  using Component = std::remove_const_t<T>;
  using Value = T*;
  static constexpr Term terms[1] = {term_for<T>(Role::optional, access_to<T>)};
  WEFT_INLINE static T* at(auto* column, std::size_t row, const Scope& /*scope*/) {
    return column == nullptr ? nullptr : ColumnParameter<T>::address(column, row);
  }
};

template <class Filter, Role Kind, class List>
struct FilterParameter;
template <class Filter, Role Kind, class... Ts>
struct FilterParameter<Filter, Kind, TypeList<Ts...>> : AnyParameter {
  static constexpr Mistake mistake =
      Kind >= Role::added && !(std::is_same_v<const Sought<Ts>, const Ts> && ...)
          ? Mistake::link_changes
          : Mistake::no_mistake;
  static constexpr Term terms[sizeof...(Ts)] = {term_for<Ts>(Kind)...};
  WEFT_INLINE static Filter at(void* /*none*/, std::size_t /*row*/, const Scope& /*scope*/) {
    return {};
  }
};
template <class Filter, Role Kind>
struct FilterParameter<Filter, Kind, TypeList<>> : AnyParameter {
  static constexpr Mistake mistake =
      Kind == Role::any_of ? Mistake::empty_any_of : Mistake::no_mistake;
  static constexpr Term terms[1] = {{Role::entity}};
  static Filter at(void* /*none*/, std::size_t /*row*/, const Scope& /*scope*/) { return {}; }
};

template <Mistake Which>
struct MistakenParameter : AnyParameter {
  static constexpr Mistake mistake = Which;
  static constexpr Term terms[1] = {{}};
};

/// `Bare` is the parameter less its reference and const.
template <class Bare, class Spelled>
struct ParameterOf : std::conditional_t<std::is_lvalue_reference_v<Spelled>,
                                        RequiredParameter<std::remove_reference_t<Spelled>>,
                                        MistakenParameter<Mistake::by_value>> {};

template <class Spelled>
using Parameter = ParameterOf<std::remove_cvref_t<Spelled>, Spelled>;

template <class Bare, class Spelled>
  requires is_archetype<Bare>
struct ParameterOf<Bare, Spelled>
    : FilterParameter<Bare, Role::required, typename Bare::Components> {};

template <class T, class Spelled>
struct ParameterOf<T*, Spelled> : OptionalParameter<T> {};

template <class Spelled>
struct ParameterOf<Entity, Spelled> : ColumnParameter<const Entity> {
  using Value = Entity;
  static constexpr Term terms[1] = {{Role::entity, Touch::read}};
  WEFT_INLINE static Entity at(auto* column, std::size_t row, const Scope& /*scope*/) {
    return *address(column, row);
  }
};

template <class T, class Spelled>
struct ParameterOf<Mut<T>, Spelled> : ColumnParameter<T> {
  using Component = T;
  using Value = Mut<T>;
  static constexpr Term terms[1] = {term_for<T>(Role::required, Touch::on_demand)};
  WEFT_INLINE static Mut<T> at(Batch* column, std::size_t row, const Scope& /*scope*/) {
    return {*ColumnParameter<T>::address(column, row), column->written[row]};
  }
};

template <class... Ts, class Spelled>
struct ParameterOf<With<Ts...>, Spelled>
    : FilterParameter<With<Ts...>, Role::required, ComponentsOf<Ts...>> {};

template <class Filter, Role Kind, class... Ts>
using ComponentFilter =
    std::conditional_t<(is_archetype<Ts> || ...), MistakenParameter<Mistake::archetype_in_filter>,
                       FilterParameter<Filter, Kind, TypeList<Ts...>>>;
template <class... Ts, class Spelled>
struct ParameterOf<Without<Ts...>, Spelled>
    : ComponentFilter<Without<Ts...>, Role::excluded, Ts...> {};
template <class... Ts, class Spelled>
struct ParameterOf<AnyOf<Ts...>, Spelled> : ComponentFilter<AnyOf<Ts...>, Role::any_of, Ts...> {};
template <class T, class Spelled>
struct ParameterOf<Added<T>, Spelled> : ComponentFilter<Added<T>, Role::added, T> {};
template <class T, class Spelled>
struct ParameterOf<Changed<T>, Spelled> : ComponentFilter<Changed<T>, Role::changed, T> {};

/// A query's term, when a function's own parameters carry the data.
template <class Spelled>
struct Restriction {};
template <class Spelled>
struct ParameterOf<Restriction<Spelled>, Restriction<Spelled>> : AnyParameter {
  static constexpr Mistake mistake = Parameter<Spelled>::mistake;
  static constexpr auto& terms = Parameter<Spelled>::terms;
};
template <class Spelled>
inline constexpr bool is_restriction = false;
template <class Spelled>
inline constexpr bool is_restriction<Restriction<Spelled>> = true;

}  // namespace weft::detail
