#pragma once

#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weft/query/hooks.hpp"
#include "weft/query/passes.hpp"
#include "weft/world/world.hpp"

namespace weft {
namespace detail {

template <class Rights, class... Terms>
class GuardedQuery;

template <class P>
using DataList = std::conditional_t<Parameter<P>::carries_data, TypeList<P>, TypeList<>>;

/// Whether a query with these terms grants what the parameter asks of the row.
template <class P, class... Terms>
inline constexpr bool is_granted =
    std::is_void_v<typename Parameter<P>::Component> ||
    ((std::is_same_v<typename Parameter<P>::Component, typename Parameter<Terms>::Component> &&
      (writes_row<Terms> || !writes_row<P>)) ||
     ...);

/// Whether the parameter reaches past the row in a way that these terms do not declare.
template <class P, class... Terms>
inline constexpr bool is_extra = [] {
  const Role role = Parameter<P>::terms[0].role;
  return role > Role::any_of && role != Role::random && role != Role::nothing &&
         !is_in<std::remove_cvref_t<P>, TypeList<std::remove_cvref_t<Terms>...>>;
}();

/// Where an iterator keeps its row's copy of a component in lanes.
template <class P>
struct KeptCopy {
  WEFT_INLINE void drop() noexcept {}
  WEFT_INLINE typename Parameter<P>::Value take(auto column, std::size_t row, const Scope& scope) {
    return Parameter<P>::at(column, row, scope);
  }
};
template <TakesLanes P>
struct KeptCopy<P> {
  struct Holder {
    Holder(auto column, std::size_t row, const Scope& scope)
        : copy(Parameter<P>::at(column, row, scope)) {}
    typename Parameter<P>::Copy copy;
  };

  WEFT_INLINE void drop() noexcept { holder.reset(); }
  WEFT_INLINE typename Parameter<P>::Value take(auto column, std::size_t row, const Scope& scope) {
    if (!holder) holder.emplace(column, row, scope);
    return holder->copy.argument();
  }

  std::optional<Holder> holder;
};

/// A pass that lasts as long as the iterator.
template <class Data, class Restrictions, class Indices = std::make_index_sequence<Data::size>>
class QueryIterator;

template <class... Ps, class Restrictions, std::size_t... Is>
class QueryIterator<TypeList<Ps...>, Restrictions, std::index_sequence<Is...>> {
  using Whole = ShapeOf<TypeList<Ps...>, Restrictions>;

 public:
  using Row = std::tuple<typename Parameter<Ps>::Value...>;
  struct End {};

  explicit QueryIterator(const Source& source)
      : memory_(source),
        cursor_(source, Whole::signature, memory_.view(), true),
        rows_(cursor_.next()) {}

  /// Const, so that `auto&` can bind to it; the references in it are not.
  WEFT_INLINE const Row operator*() const {
    [[maybe_unused]] const Scope scope = cursor_.scope(nullptr);
    [[maybe_unused]] std::size_t row = row_;
    if constexpr (Whole::signature.descends() && !Whole::signature.gathered) {
      row = scope.visits[memory_.segment[1].number + row_].row;
    }
    return Row(std::get<Is>(kept_).take(Parameter<Ps>::template open<Whole::signature.gathered>(
                                            scope, memory_.segment, Whole::table.places[Is]),
                                        row, scope)...);
  }

  WEFT_INLINE QueryIterator& operator++() {
    (std::get<Is>(kept_).drop(), ...);
    if (++row_ == rows_) [[unlikely]] {
      rows_ = cursor_.next();
      row_ = 0;
    }
    return *this;
  }

  WEFT_INLINE bool operator==(End /*end*/) const noexcept { return rows_ == 0; }

 private:
  CursorMemory<Whole> memory_;
  Cursor cursor_;
  std::size_t rows_;
  std::size_t row_ = 0;
  [[no_unique_address]] mutable std::tuple<KeptCopy<Ps>...> kept_;
};

}  // namespace detail

/// The entities that match `Terms`, which are spelled as parameters are. Cheap to make and copy.
template <class... Terms>
class Query {
  using Shape = detail::Shape<Terms...>;
  using Data = detail::Joined<detail::DataList<Terms>...>;
  /// The terms that are not among these parameters, as filters.
  template <class Parameters>
  using Rest =
      detail::Joined<std::conditional_t<detail::is_in<Terms, Parameters>, detail::TypeList<>,
                                        detail::TypeList<detail::Restriction<Terms>>>...>;
  using Iterator = detail::QueryIterator<Data, Rest<Data>>;

 public:
  /// One pass on this thread. The function takes any of the terms, and may add `Entity`, filters,
  /// `Commands&`, `Res` and the like. One with `auto` parameters gets the terms that carry data.
  template <class Function>
  void each(Function&& function) const {
    run<false>(nullptr, function);
  }

  /// The same with the rows shared among threads, and the same result.
  template <class Function>
  void each(Executor& executor, Function&& function) const {
    run<true>(&executor, function);
  }

  /// Calls the function with a `std::span` for each term that carries data, for each run of rows.
  /// Spans are aligned to 64 bytes or more; that of an absent optional component is empty.
  template <class Function>
  void each_page(Function&& function) const {
    run_pages<false>(nullptr, function, Data{});
  }

  template <class Function>
  void each_page(Executor& executor, Function&& function) const {
    run_pages<true>(&executor, function, Data{});
  }

  /// For range-for, which is a pass, and gives a tuple of the terms that carry data.
  [[nodiscard]] Iterator begin() const { return Iterator(source_); }
  [[nodiscard]] auto end() const noexcept { return typename Iterator::End{}; }

  [[nodiscard]] std::size_t count() const {
    return detail::count_matches(source_, detail::ShapeOf<Rest<detail::TypeList<>>>::signature);
  }

  /// The tuple of the only match. None, or more than one, is an `Error`.
  [[nodiscard]] auto single() const {
    static_assert(((detail::Parameter<Terms>::terms[0].access != detail::Touch::on_demand) && ...),
                  "weft: a Mut lasts only as long as its pass; use T& with single()");
    static_assert(!Shape::signature.lanes,
                  "weft: a component in lanes has no address outside a pass; ask single() for the "
                  "Entity, and read it with value<T>");
    if (const std::size_t found = count(); found != 1) {
      detail::fail_not_single(Shape::signature, found);
    }
    return *begin();
  }

 private:
  template <class>
  friend class detail::Reader;
  friend class World;
  template <class, class>
  friend struct detail::ParameterOf;
  template <class, class...>
  friend class detail::GuardedQuery;

  static constexpr bool in_system = Shape::signature.filters_changes();

  explicit Query(const detail::Source& source) noexcept : source_(source) {
    detail::check_free_pass<detail::TypeList<>, Shape, true>();
  }

  static Query outside_systems(const detail::Source& source) noexcept {
    if constexpr (in_system) detail::check_free_pass<detail::TypeList<>, Shape>();
    return Query(source);
  }

  template <class Owner>
  static Query reading(const Owner& owner) {
    static_assert(Shape::signature.only_reads(),
                  "weft: a query of a Snapshot or a const World can only read; make its terms "
                  "const");
    Query query = outside_systems(owner.source());
    if constexpr (std::is_same_v<Owner, Snapshot>) query.snapshot_ = owner;
    return query;
  }

  template <class... Ps>
  static constexpr bool grants(detail::TypeList<Ps...> /*parameters*/) noexcept {
    return (detail::is_granted<Ps, Terms...> && ...);
  }

  template <class... Ps>
  static constexpr bool reaches_further(detail::TypeList<Ps...> /*parameters*/) noexcept {
    return (detail::is_extra<Ps, Terms...> || ...);
  }

  template <class... Ps>
  static constexpr bool adds_change_filter(detail::TypeList<Ps...> /*parameters*/) noexcept {
    return ((detail::is_extra<Ps, Terms...> && detail::Parameter<Ps>::terms[0].of_row()) || ...);
  }

  template <bool Shared, class Function>
  void run(Executor* executor, Function& function) const {
    if constexpr (!Shape::valid) {
      // Its terms have had their error.
    } else if constexpr (detail::HasSignature<Function>) {
      using Parameters = typename detail::FunctionOf<Function>::Parameters;
      static_assert(grants(Parameters{}),
                    "weft: the function takes a component that is not among the query's terms, or "
                    "writes one that the query only reads; add the term");
      static_assert(!Shared || detail::FunctionOf<Function>::is_const,
                    "weft: a function that may run on any thread cannot be mutable");
      if (reaches_further(Parameters{}) && source_.mode == detail::Source::Mode::pinned) {
        detail::fail_undeclared_access();
      }
      constexpr bool filters = in_system && !adds_change_filter(Parameters{});
      detail::run_each<Parameters, Rest<Parameters>, Shared, filters>(source_, executor, function);
    } else {
      detail::run_each<Data, Rest<Data>, Shared, in_system>(source_, executor, function);
    }
  }

  template <bool Shared, class Function, class... Ps>
  void run_pages(Executor* executor, Function& function, detail::TypeList<Ps...> /*data*/) const {
    using Whole = detail::ShapeOf<Data, Rest<Data>>;
    constexpr bool contiguous =
        !Whole::signature.gathered && !Whole::signature.lanes && !Whole::signature.descends();
    static_assert(contiguous,
                  "weft: each_page needs contiguous rows, so every term must be a table component "
                  "that is not in lanes, and none a Mut or a Parent; use each");
    if constexpr (contiguous) {
      detail::with_object(function, [&]<class Object>(Object* object) {
        detail::launch<Whole, Shared>(source_, executor,
                                      detail::PageLoop<Object, Whole, Ps...>::kernels(),
                                      detail::erase(object));
      });
    }
  }

  detail::Source source_;
  Snapshot snapshot_;
};

namespace detail {

template <class Term>
struct ChangedIn {
  using Type = TypeList<>;
};
template <class T>
struct ChangedIn<Changed<T>> {
  using Type = TypeList<std::remove_const_t<T>>;
};

template <class... Terms>
inline constexpr bool is_writing_query<Query<Terms...>> = !Shape<Terms...>::signature.only_reads();

template <class... Terms, class Spelled>
struct ParameterOf<Query<Terms...>, Spelled> : AnyParameter {
  using Watched = Joined<typename ChangedIn<std::remove_cvref_t<Terms>>::Type...>;
  using Distant = Joined<RowComponent<Terms>..., typename Parameter<Terms>::Distant...,
                         typename Parameter<Terms>::Inherited...>;
  static constexpr Term terms[1] = {
      {Role::query, Touch::filter, nullptr,
       Shape<Terms...>::signature.unversioned ? Storage::unversioned : Storage::table, no_slot, 0,
       &Shape<Terms...>::signature}};
  WEFT_INLINE static Query<Terms...> at(void* /*none*/, std::size_t /*row*/, const Scope& scope) {
    return Query<Terms...>(scope.source);
  }
};

}  // namespace detail
}  // namespace weft
