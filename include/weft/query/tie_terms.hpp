// The parameters that follow the hierarchy and links.
#pragma once

#include <cstddef>
#include <type_traits>

#include "weft/query/world_terms.hpp"
#include "weft/world/navigator.hpp"

namespace weft::detail {

using EntityColumn = ColumnParameter<const Entity>;

template <class T, class Spelled>
struct ParameterOf<Parent<T>, Spelled> : AnyParameter {
  using Plain = std::remove_const_t<T>;
  using Value = Parent<T>;
  using Element = const Parent<T>;
  using Inherited = TypeList<Plain>;
  static constexpr bool carries_data = true;
  static constexpr Term terms[2] = {term_for<T>(Role::parent, Touch::read),
                                    {Role::entity, Touch::read}};

  template <class Entities>
  struct Column {
    Entities* entities;
    const Store* store;
    const PageMap* values;
  };

  template <bool Gathered>
  WEFT_INLINE static auto open(const Scope& scope, const Word* segment, Place place) {
    const Store* store = scope.stores[place.term];
    return Column<std::conditional_t<Gathered, Batch, const Entity>>{
        EntityColumn::open<Gathered>(scope, segment, place), store,
        store == nullptr ? &no_pages
        : scope.nested   ? &values_at_start(*store)
                         : &store->values};
  }

  WEFT_INLINE static Parent<T> of(const auto& column, Location parent, const Scope& scope) {
    const State& state = *scope.source.state;
    if constexpr (storage_of<Plain> == Storage::table && !is_tag<Plain>) {
      return {state, parent, find_at<Plain>(*column.values, parent)};
    } else {
      return {state, parent,
              parent == none || column.store == nullptr
                  ? nullptr
                  : find_value<Plain>(state, column.store, *column.values,
                                      entity_in_row(state, parent))};
    }
  }

  WEFT_INLINE static Parent<T> at(const auto& column, std::size_t row, const Scope& scope) {
    const Entity entity = *EntityColumn::address(column.entities, row);
    return of(column, parent_location(*scope.source.state, entity), scope);
  }
};

template <class P>
inline constexpr bool takes_parent = Parameter<P>::Inherited::size != 0;

template <class Range, class R>
struct LinksParameter : AnyParameter {
  using Value = Range;
  using Element = const Range;
  static constexpr bool carries_data = true;
  static constexpr Term terms[2] = {term_for<Range>(Role::required, Touch::read),
                                    term_for<SourceHead<R>>(Role::lookup, Touch::read)};

  struct Column {
    Batch* heads;
    const Annex* annex;
  };

  template <bool Gathered>
  WEFT_INLINE static Column open(const Scope& scope, const Word* segment, Place place) {
    return {static_cast<Batch*>(segment[segment_head + place.slot].pointer),
            annex_of(scope.stores[place.term + 1])};
  }
  WEFT_INLINE static Range at(Column column, std::size_t row, const Scope& /*scope*/) {
    return {column.annex, static_cast<const LinkHead*>(column.heads->values[row])};
  }
};

template <class R, class Spelled>
struct ParameterOf<Targets<R>, Spelled> : LinksParameter<Targets<R>, R> {};
template <class R, class Spelled>
struct ParameterOf<Sources<R>, Spelled> : LinksParameter<Sources<R>, R> {};

template <class Spelled>
struct ParameterOf<Navigator, Spelled> : AnyParameter {
  static constexpr Term terms[1] = {{}};
  WEFT_INLINE static Navigator at(void* /*none*/, std::size_t /*row*/, const Scope& scope) {
    return Navigator(*scope.source.state);
  }
};

}  // namespace weft::detail
