#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include "weft/query/compose_nodes.hpp"

namespace weft {

template <class Node>
class Composed;

namespace detail::compose {

/// Reaches the tree inside a `Composed`.
struct Inside {
  template <class Node>
  static constexpr Composed<Node> wrap(Node node) {
    return Composed<Node>(std::move(node));
  }
  template <class Query>
  static constexpr auto&& function(Query&& query) noexcept {
    return std::forward<Query>(query).function_;
  }
};

template <class T>
struct Inspect {
  static constexpr bool reading = false;
  static constexpr bool writing = false;
  using Parameters = TypeList<>;
};
template <class Node>
struct Inspect<Composed<Node>> {
  static constexpr bool reading = Node::Written::size == 0;
  static constexpr bool writing = !reading;
  using Parameters = typename AccessOf<Node>::Parameters;
};

template <const auto& Query, class Found = Inspect<std::remove_cvref_t<decltype(Query)>>,
          class Parameters = std::conditional_t<Found::writing, typename Found::Parameters, void>>
struct System {
  static_assert(Found::writing, "weft: AsSystem takes a composed query that ends in write<T>()");
};
template <const auto& Query, class Found, class... Ps>
struct System<Query, Found, TypeList<Ps...>> {
  WEFT_INLINE void each(Ps... arguments) const { Inside::function(Query)(arguments...); }
};

}  // namespace detail::compose

/// A query as a value: it gives a list of values for each matching entity, and holds no world.
template <class Node>
class [[nodiscard]] Composed {
  using Access = detail::compose::AccessOf<Node>;
  using Values = typename Node::Values;
  using Inside = detail::compose::Inside;
  static constexpr bool reading = Node::Written::size == 0;

 public:
  /// Whether it fetches the component or resource `T`, directly or through `Lookup` or `Query`.
  template <class T>
  static constexpr bool reads = detail::is_in<std::remove_const_t<T>, typename Access::Read>;

  /// Whether it writes the component `T` back.
  template <class T>
  static constexpr bool writes = detail::is_in<std::remove_const_t<T>, typename Node::Written>;

  /// Replaces the values with what `function(values...)` returns; a tuple is several values.
  template <class Function>
  constexpr auto map(Function function) const {
    using Result = typename detail::compose::Call<const Function, Values>::Result;
    static_assert(reading, "weft: write ends a composed query; put map before it");
    static_assert(!reading || !std::is_void_v<Result>,
                  "weft: map takes a function that is not mutable, takes the query's values in "
                  "order, by value or const reference, and returns a value");
    if constexpr (reading && !std::is_void_v<Result>) {
      return Inside::wrap(
          detail::compose::Map<Node, Function>{function_.node, std::move(function)});
    } else {
      return *this;
    }
  }

  /// Keeps the entities for which `predicate(values...)` holds.
  template <class Predicate>
  constexpr auto filter(Predicate predicate) const {
    using Call =
        detail::compose::Call<const Predicate, decltype(detail::compose::read_only(Values{}))>;
    constexpr bool fits = std::is_constructible_v<bool, typename Call::Result>;
    static_assert(reading, "weft: write ends a composed query; put filter before it");
    static_assert(!reading || fits,
                  "weft: filter takes a function that is not mutable, takes the query's values in "
                  "order, by value or const reference, and returns bool");
    if constexpr (reading && fits) {
      return Inside::wrap(
          detail::compose::Filter<Node, Predicate>{function_.node, std::move(predicate)});
    } else {
      return *this;
    }
  }

  /// Ends the query by assigning its values to these components, which an entity must have.
  template <class... Ts>
  constexpr auto write() const {
    constexpr bool components = detail::compose::can_write<Ts...>();
    constexpr bool fits = detail::compose::Call<void (*)(Ts...), Values>::valid;
    static_assert(reading, "weft: write ends a composed query; name all components in one write");
    static_assert(!reading || components,
                  "weft: write takes one or more distinct, assignable component types, with no "
                  "const, & or *");
    static_assert(!reading || !components || fits,
                  "weft: write needs one value for each component that it names, in order and "
                  "convertible to it; map the values first");
    if constexpr (reading && components && fits) {
      return Inside::wrap(detail::compose::Write<Node, Ts...>{function_.node});
    } else {
      return *this;
    }
  }

  /// One pass of a query that ends in `write`.
  template <class Source>
  void run(Source&& world) const {
    write_back(world);
  }
  template <class Source>
  void run(Source&& world, Executor& executor) const {
    write_back(world, executor);
  }

  /// One pass over a `World` or `Snapshot`, calling `function(values...)` in row order.
  template <class Source, class Function>
  void each(Source&& source, Function&& function) const {
    consume(source, function);
  }

  /// The same on any thread, and so in any order.
  template <class Source, class Function>
  void each(Source&& source, Executor& executor, const Function& function) const {
    consume(source, function, executor);
  }

  /// Copies of the values in row order: the one value of each entity, or a tuple of several.
  template <class Source>
  [[nodiscard]] auto collect(Source&& source) const {
    using Element = detail::compose::Element<Values>;
    static_assert(Element::storable,
                  "weft: collect copies the query's values; map one that cannot be copied to "
                  "something that can");
    std::vector<typename Element::Type> results;
    if constexpr (Element::storable) {
      each(source, [&results](auto&&... values) {
        results.emplace_back(static_cast<decltype(values)>(values)...);
      });
    }
    return results;
  }

 private:
  friend Inside;

  constexpr explicit Composed(Node node) : function_{std::move(node)} {}

  template <class Source, class... Shared>
  void write_back(Source& world, Shared&... executor) const {
    constexpr bool writable = std::is_same_v<Source, World>;
    static_assert(!reading,
                  "weft: run takes a composed query that ends in write<T>(); use each or collect "
                  "for one that only reads");
    static_assert(reading || writable,
                  "weft: a composed query that writes needs a World, not a Snapshot or a const "
                  "World");
    if constexpr (!reading && writable) {
      pass(typename Access::Parameters{}, world, function_, executor...);
    }
  }

  template <class Source, class Function, class... Shared>
  void consume(Source& source, Function& function, Shared&... executor) const {
    constexpr bool fits = detail::compose::Call<Function, Values>::valid;
    static_assert(reading, "weft: a composed query that ends in write gives no values; use run");
    static_assert(!reading || fits,
                  "weft: each takes a function of the query's values in order, by value or const "
                  "reference; with an executor it cannot be mutable");
    if constexpr (reading && fits) {
      pass(typename Access::Parameters{}, source,
           detail::compose::RowConsumer<Node, Function>{function_.node, function}, executor...);
    }
  }

  template <class... Ps, class Source, class Function, class... Shared>
  static void pass(detail::TypeList<Ps...> /*parameters*/, Source& source, const Function& function,
                   Shared&... executor) {
    using detail::Role;
    constexpr detail::Signature signature = detail::Shape<Ps...>::signature;
    constexpr bool scheduled = signature.has(Role::added) || signature.has(Role::changed) ||
                               signature.has(Role::events_in) ||
                               signature.has(Role::events_delayed);
    static_assert(!scheduled,
                  "weft: a composed query that fetches Added, Changed, In or Delayed runs only in "
                  "a schedule; wrap it in AsSystem");
    if constexpr (!scheduled) source.template query<Ps...>().each(executor..., function);
  }

  detail::compose::RowFunction<Node> function_;
};

/// A query of one thing that it reads: a component `T`, an optional `T*`, `Entity`, or another
/// parameter such as `Res<const T>`. A filter or archetype matches, and gives no value.
template <class T>
constexpr auto fetch() {
  using Plain = std::remove_cv_t<T>;
  constexpr bool fits = detail::compose::can_fetch<Plain>();
  static_assert(fits,
                "weft: fetch only reads, so it takes a component T, an optional T*, Entity, a "
                "filter or a parameter such as Res<const T>; change components with write<T>()");
  using Spelling = detail::compose::Spelling<std::conditional_t<fits, Plain, Entity>>;
  return detail::compose::Inside::wrap(detail::compose::Fetch<typename Spelling::Type>{});
}

/// The entities that all the queries keep, with all their values in order.
template <class First, class... Rest>
constexpr auto zip(Composed<First> first, Composed<Rest>... rest) {
  using detail::compose::Inside;
  static_assert(First::Written::size == 0 && ((Rest::Written::size == 0) && ...),
                "weft: write ends a composed query; zip first, and then write<A, B>()");
  return Inside::wrap(detail::compose::zip_all(Inside::function(std::move(first)).node,
                                               Inside::function(std::move(rest)).node...));
}

/// A system whose const `each` is a composed query that ends in `write`, and has static storage.
/// Derive from it to add `After`, `every` and the like.
template <const auto& Query>
struct AsSystem : detail::compose::System<Query> {};

}  // namespace weft
