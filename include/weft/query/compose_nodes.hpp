// The tree behind a composed query. Each node has:
// - `Fetched`: the parameters that it reads, with repeats;
// - `Written`: the components that it writes;
// - `Values`: the references that it passes on;
// - `visit(row, next)`, which calls `next(values...)` once, or not at all.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weft/query/query.hpp"

namespace weft::detail::compose {

template <class P>
struct Cell {
  P& argument;
};

/// One call's arguments, found by type.
template <class... Ps>
struct Row : Cell<Ps>... {};

template <class P>
WEFT_INLINE P& argument(const Cell<P>& cell) noexcept {
  return cell.argument;
}

template <class T>
inline constexpr bool is_component = std::is_same_v<typename Parameter<T&>::Component, T>;

/// The parameter that `fetch<T>()` stands for.
template <class T>
struct Spelling {
  using Type = std::conditional_t<is_component<T>, const T&, T>;
};
template <class T>
struct Spelling<T*> {
  using Type = const T*;
};

template <class P>
inline constexpr bool is_filter =
    Parameter<P>::terms[0].role <= Role::changed && Parameter<P>::terms[0].access == Touch::filter;

template <class T>
constexpr bool can_fetch() noexcept {
  if constexpr (!std::is_object_v<T>) {
    return false;
  } else {
    constexpr Term term = Parameter<typename Spelling<T>::Type>::terms[0];
    return !term.writes() && term.role < Role::commands && term.role != Role::world &&
           term.role != Role::executor && !is_writing_query<T>;
  }
}

template <class P>
struct Fetch {
  using Fetched = TypeList<P>;
  using Written = TypeList<>;
  using Values = std::conditional_t<is_filter<P>, TypeList<>, TypeList<P&&>>;

  template <class... Ps, class Next>
  WEFT_INLINE void visit([[maybe_unused]] const Row<Ps...>& row, const Next& next) const {
    using T = typename Parameter<P>::Component;
    if constexpr (is_filter<P>) {
      next();
    } else if constexpr (is_in<P, TypeList<Ps...>>) {
      next(static_cast<P>(argument<P>(row)));
    } else {  // Another node asks more of the same column.
      const T& value = argument<std::conditional_t<is_in<T&, TypeList<Ps...>>, T&, const T&>>(row);
      if constexpr (std::is_pointer_v<P>) {
        next(__builtin_addressof(value));
      } else {
        next(value);
      }
    }
  }
};

template <class Left, class Right>
struct Zip {
  using Fetched = Joined<typename Left::Fetched, typename Right::Fetched>;
  using Written = TypeList<>;
  using Values = Joined<typename Left::Values, typename Right::Values>;

  template <class Arguments, class Next>
  WEFT_INLINE void visit(const Arguments& row, const Next& next) const {
    left.visit(row, [&](auto&&... first) {
      right.visit(row, [&](auto&&... second) {
        next(static_cast<decltype(first)>(first)..., static_cast<decltype(second)>(second)...);
      });
    });
  }

  Left left;
  Right right;
};

template <class Node>
constexpr Node zip_all(Node node) {
  return node;
}
template <class Left, class Right, class... Rest>
constexpr auto zip_all(Left left, Right right, Rest... rest) {
  return compose::zip_all(Zip<Left, Right>{std::move(left), std::move(right)}, std::move(rest)...);
}

template <class Function, class Values>
struct Call {
  static constexpr bool valid = false;
  using Result = void;
};
template <class Function, class... Vs>
  requires requires(Function& function) { function(std::declval<Vs>()...); }
struct Call<Function, TypeList<Vs...>> {
  static constexpr bool valid = true;
  using Result = decltype(std::declval<Function&>()(std::declval<Vs>()...));
};

template <class... Vs>
TypeList<const std::remove_reference_t<Vs>&...> read_only(TypeList<Vs...>);

/// A tuple is several values; anything else is one.
template <class Result, class Bare = std::remove_cvref_t<Result>>
struct Spread {
  using Values = TypeList<Result&&>;
  WEFT_INLINE static void pass(Result&& result, const auto& next) {
    next(static_cast<Result&&>(result));
  }
};
template <class Result, class... Ts>
struct Spread<Result, std::tuple<Ts...>> {
  template <std::size_t... Is>
  static auto list(std::index_sequence<Is...>)
      -> TypeList<decltype(std::get<Is>(std::declval<Result>()))...>;
  using Values = decltype(list(std::index_sequence_for<Ts...>{}));
  WEFT_INLINE static void pass(Result&& result, const auto& next) {
    std::apply(next, static_cast<Result&&>(result));
  }
};

template <class Node, class Function>
struct Map {
  using Results = Spread<typename Call<const Function, typename Node::Values>::Result>;
  using Fetched = typename Node::Fetched;
  using Written = TypeList<>;
  using Values = typename Results::Values;

  template <class Arguments, class Next>
  WEFT_INLINE void visit(const Arguments& row, const Next& next) const {
    node.visit(row, [&](auto&&... values) {
      Results::pass(function(static_cast<decltype(values)>(values)...), next);
    });
  }

  Node node;
  Function function;
};

template <class Node, class Predicate>
struct Filter {
  using Fetched = typename Node::Fetched;
  using Written = TypeList<>;
  using Values = typename Node::Values;

  template <class Arguments, class Next>
  WEFT_INLINE void visit(const Arguments& row, const Next& next) const {
    node.visit(row, [&](auto&&... values) {
      if (predicate(std::as_const(values)...)) next(static_cast<decltype(values)>(values)...);
    });
  }

  Node node;
  Predicate predicate;
};

template <class... Ts>
constexpr bool can_write() noexcept {
  if constexpr (((std::is_object_v<Ts> && !std::is_const_v<Ts>) && ...)) {
    return sizeof...(Ts) != 0 && is_distinct<TypeList<Ts...>> &&
           ((is_component<Ts> && std::is_move_assignable_v<Ts>) && ...);
  }
  return false;
}

template <class Node, class... Ts>
struct Write {
  using Fetched = typename Node::Fetched;
  using Written = TypeList<Ts...>;
  using Values = TypeList<>;

  template <class Arguments, class Next>
  WEFT_INLINE void visit(const Arguments& row, const Next& /*next*/) const {
    // By value, since one value may refer to a component that another overwrites.
    node.visit(row, [&](Ts... values) { ((argument<Ts&>(row) = std::move(values)), ...); });
  }

  Node node;
};

/// The strongest access that any node asks of `P`'s component.
template <class P, class Node, class T = typename Parameter<P>::Component>
struct Merged {
  using Type =
      std::conditional_t<is_in<T, typename Node::Written>, T&,
                         std::conditional_t<is_in<const T&, typename Node::Fetched>, const T&, P>>;
};
template <class P, class Node>
struct Merged<P, Node, void> {
  using Type = P;
};

template <class P>
struct ReadBy {
  using Type =
      Joined<RowComponent<P>, typename Parameter<P>::Distant, typename Parameter<P>::Inherited>;
};
template <class T>
struct ReadBy<Res<const T>> {
  using Type = TypeList<T>;
};

template <class Node, class Fetched = typename Node::Fetched,
          class Written = typename Node::Written>
struct AccessOf;
template <class Node, class... Ps, class... Ts>
struct AccessOf<Node, TypeList<Ps...>, TypeList<Ts...>> {
  using Parameters = typename Distinct<TypeList<typename Merged<Ps, Node>::Type..., Ts&...>>::Type;
  using Read = Joined<typename ReadBy<Ps>::Type...>;
};

/// A tree as a function whose signature is its whole query.
template <class Node, class Parameters = typename AccessOf<Node>::Parameters>
struct RowFunction;
template <class Node, class... Ps>
struct RowFunction<Node, TypeList<Ps...>> {
  WEFT_INLINE void operator()(Ps... arguments) const {
    node.visit(Row<Ps...>{{arguments}...}, [] {});
  }

  Node node;
};

/// The same for a tree whose values go to a function.
template <class Node, class Function, class Parameters = typename AccessOf<Node>::Parameters>
struct RowConsumer;
template <class Node, class Function, class... Ps>
struct RowConsumer<Node, Function, TypeList<Ps...>> {
  WEFT_INLINE void operator()(Ps... arguments) const {
    node.visit(Row<Ps...>{{arguments}...}, [this](auto&&... values) {
      static_cast<void>(function(static_cast<decltype(values)>(values)...));
    });
  }

  const Node& node;
  Function& function;
};

template <class Values>
struct Element;
template <class... Vs>
struct Element<TypeList<Vs...>> {
  using Type = std::tuple<std::remove_cvref_t<Vs>...>;
  static constexpr bool storable = (std::is_constructible_v<std::remove_cvref_t<Vs>, Vs> && ...);
};
template <class V>
struct Element<TypeList<V>> {
  using Type = std::remove_cvref_t<V>;
  static constexpr bool storable = std::is_constructible_v<Type, V>;
};

}  // namespace weft::detail::compose
