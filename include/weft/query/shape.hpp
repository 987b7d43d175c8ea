// From a function to its parameters, and from parameters to a `Signature`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "weft/base/type_list.hpp"
#include "weft/query/lane_terms.hpp"
#include "weft/query/tie_terms.hpp"

namespace weft::detail {

template <class R, bool Const, class... Ps>
struct FunctionType {
  using Result = R;
  using Parameters = TypeList<Ps...>;
  static constexpr bool is_const = Const;
};

template <class R, class... Ps>
FunctionType<R, true, Ps...> function_type(R (*)(Ps...));
template <class R, class C, class... Ps>
FunctionType<R, false, Ps...> function_type(R (C::*)(Ps...));
template <class R, class C, class... Ps>
FunctionType<R, false, Ps...> function_type(R (C::*)(Ps...) &);
template <class R, class C, class... Ps>
FunctionType<R, true, Ps...> function_type(R (C::*)(Ps...) const);
template <class R, class C, class... Ps>
FunctionType<R, true, Ps...> function_type(R (C::*)(Ps...) const&);
template <class F>
auto function_type(const F&) -> decltype(function_type(&F::operator()));

/// False for a generic or overloaded function.
template <class F>
concept HasSignature = requires(F& function) { detail::function_type(function); };

template <class F>
using FunctionOf = decltype(detail::function_type(std::declval<F&>()));

template <std::size_t Terms, std::size_t Parameters>
struct TermTable {
  Term terms[Terms + 1];
  Place places[Parameters + 1];
  Signature summary;

  constexpr void add(const Term* first, std::size_t count, std::size_t parameter,
                     bool restriction) {
    for (std::size_t i = 0; i < count; ++i) {
      Term term = first[i];
      if (term.of_row()) summary.duties |= term.duty;
      if (restriction) {
        term.access = Touch::filter;
        if (term.role == Role::optional ||
            (term.role > Role::changed && term.role != Role::parent)) {
          term = {Role::entity};
        }
      }
      term.parameter = static_cast<std::uint8_t>(parameter);
      if (term.role >= Role::commands) {
        term.slot = static_cast<std::uint8_t>(summary.tapes++);
      } else if (term.role <= Role::random && term.access != Touch::filter) {
        term.slot = static_cast<std::uint8_t>(summary.columns++);
      }
      if (i == 0) places[parameter].term = static_cast<std::uint8_t>(summary.size);
      if (term.slot != no_slot) places[parameter].slot = term.slot;
      terms[summary.size++] = term;
      note(term);
    }
  }

  constexpr void note(const Term& term) {
    Signature& all = summary;
    all.roles |= 1U << static_cast<unsigned>(term.role);
    all.per_row |= term.role < Role::random;
    all.unversioned |= term.storage == Storage::unversioned;
    all.writes_resources |= term.role == Role::resource && term.writes();
    if (!term.of_row()) return;
    all.writes_components |= term.writes();
    all.lanes |= term.in_lanes && term.slot != no_slot;
    all.gathered |= term.storage != Storage::table || term.role == Role::added ||
                    term.role == Role::changed || term.access == Touch::on_demand;
  }
};

template <class P>
using RowComponent = std::conditional_t<std::is_void_v<typename Parameter<P>::Component>,
                                        TypeList<>, TypeList<typename Parameter<P>::Component>>;

template <class P>
inline constexpr bool writes_row =
    Parameter<P>::terms[0].of_row() && !is_restriction<P> && Parameter<P>::terms[0].writes();

template <class... Ps>
struct Shape {
  using Distant = Joined<typename Parameter<Ps>::Distant...>;
  template <class P>
  static constexpr bool pins = writes_row<P> && is_in<typename Parameter<P>::Component, Distant>;
  template <class P>
  static constexpr bool can_pin() noexcept {
    if constexpr (pins<P>) return type_info<typename Parameter<P>::Component>.copyable;
    return true;
  }

  static constexpr std::size_t term_count =
      ((sizeof(Parameter<Ps>::terms) / sizeof(Term)) + ... + 0);

  static constexpr auto table = [] {
    TermTable<term_count, sizeof...(Ps)> result{};
    [[maybe_unused]] std::size_t index = 0;
    (result.add(Parameter<Ps>::terms, sizeof(Parameter<Ps>::terms) / sizeof(Term), index++,
                is_restriction<Ps>),
     ...);
    return result;
  }();

  static constexpr Signature signature = [] {
    Signature result = table.summary;
    result.data = table.terms;
    result.pins = (pins<Ps> || ...);
    return result;
  }();

  static constexpr bool avoids([[maybe_unused]] Mistake mistake) noexcept {
    return ((Parameter<Ps>::mistake != mistake) && ...);
  }
  static constexpr bool distinct = is_distinct<Joined<RowComponent<Ps>...>>;
  using Watched = Joined<typename Parameter<Ps>::Watched...>;
  static constexpr bool watches_itself =
      ((writes_row<Ps> && is_in<typename Parameter<Ps>::Component, Watched>) || ...);
  static constexpr bool pinnable = (can_pin<Ps>() && ...);
  static constexpr bool valid = ((Parameter<Ps>::mistake == Mistake::no_mistake) && ...) &&
                                distinct && pinnable && !watches_itself &&
                                term_count <= max_terms && signature.columns <= max_columns;
};

/// What every signature must keep to, wherever it stands.
template <class Shape>
constexpr bool check_shape() noexcept {
  static_assert(
      Shape::avoids(Mistake::by_value),
      "weft: a component is taken by value; take it as T&, const T&, T* or const T*, or require a "
      "tag with With<T> (in a system's finish, only the result of reduce comes by value)");
  static_assert(Shape::avoids(Mistake::empty_any_of), "weft: AnyOf needs at least one component");
  static_assert(Shape::avoids(Mistake::archetype_in_filter),
                "weft: Without, AnyOf, Added and Changed take components, not archetypes");
  static_assert(Shape::avoids(Mistake::no_effect),
                "weft: Effects<T> needs `using Effect = ...;` and `static T apply(const T&, "
                "std::span<const Effect>)` in T or in Traits<T>");
  static_assert(Shape::avoids(Mistake::indexed_write),
                "weft: an indexed component cannot change in place; take it as const, and replace "
                "it through Commands&");
  static_assert(Shape::avoids(Mistake::link_changes),
                "weft: Added and Changed take components, not Targets or Sources");
  static_assert(Shape::distinct, "weft: a component appears twice in one signature; take it once");
  static_assert(Shape::pinnable,
                "weft: a pass that writes a component and also reads it through Lookup or Query "
                "works on a copy, so the component must be copyable and versioned");
  static_assert(!Shape::watches_itself,
                "weft: an each cannot write a component and also take a Query of its Changed, "
                "which would see the pass's own writes; run that query in start");
  static_assert(Shape::term_count <= max_terms, "weft: a signature can name at most 250 types");
  static_assert(Shape::signature.columns <= max_columns,
                "weft: a signature can read or write at most 32 components");
  return Shape::valid;
}

template <class List>
struct ShapeFrom;
template <class... Ps>
struct ShapeFrom<TypeList<Ps...>> {
  using Type = Shape<Ps...>;
};
template <class... Lists>
using ShapeOf = typename ShapeFrom<Joined<Lists...>>::Type;

}  // namespace weft::detail
