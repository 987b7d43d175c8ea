// What a `Schedule` checks at compile time about its systems taken together.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weft/schedule/system_traits.hpp"

namespace weft::detail {

template <class Bare>
struct Mentions {
  using Emitted = TypeList<>;
  using Read = TypeList<>;
  using Archetypes = std::conditional_t<is_archetype<Bare>, TypeList<Bare>, TypeList<>>;
};
template <class Parameters>
struct AllMentions;
template <class... Ps>
struct AllMentions<TypeList<Ps...>> {
  using Emitted = Joined<typename Mentions<std::remove_cvref_t<Ps>>::Emitted...>;
  using Read = Joined<typename Mentions<std::remove_cvref_t<Ps>>::Read...>;
  using Archetypes = Joined<typename Mentions<std::remove_cvref_t<Ps>>::Archetypes...>;
};
template <class E>
struct Mentions<Out<E>> : AllMentions<TypeList<>> {
  using Emitted = TypeList<E>;
};
template <class E>
struct Mentions<In<E>> : AllMentions<TypeList<>> {
  using Read = TypeList<E>;
};
template <class... Ts>
struct Mentions<With<Ts...>> : AllMentions<TypeList<Ts...>> {};
template <class... Terms>
struct Mentions<Query<Terms...>> : AllMentions<TypeList<Terms...>> {};

template <class S>
using MentionsOf = AllMentions<typename SystemTraits<S>::Parameters>;

/// Nodes are systems and then events; an edge goes from what runs first.
template <std::size_t Nodes, std::size_t Edges>
struct Graph {
  static constexpr std::size_t end = ~std::size_t{0};

  std::size_t from[Edges + 1] = {};
  std::size_t to[Edges + 1] = {};
  std::size_t size = 0;
  std::size_t cycle[Nodes + 1] = {};  ///< The systems of one cycle, in the order they demand.
  std::size_t cycle_size = 0;

  constexpr void add(std::size_t first, std::size_t second) noexcept {
    if (first == end || second == end) return;
    from[size] = first;
    to[size++] = second;
  }

  /// Leaves in `waiting` a count above zero for each node in or behind a cycle.
  constexpr void peel(std::size_t* waiting) const noexcept {
    std::size_t first_out[Nodes + 1] = {};  // Edge numbers plus one.
    std::size_t next_out[Edges + 1] = {};
    for (std::size_t edge = 0; edge < size; ++edge) {
      next_out[edge] = first_out[from[edge]];
      first_out[from[edge]] = edge + 1;
      ++waiting[to[edge]];
    }
    std::size_t ready[Nodes + 1] = {};
    std::size_t count = 0;
    for (std::size_t node = 0; node != Nodes; ++node) {
      if (waiting[node] == 0) ready[count++] = node;
    }
    while (count != 0) {
      for (std::size_t edge = first_out[ready[--count]]; edge != 0; edge = next_out[edge - 1]) {
        if (--waiting[to[edge - 1]] == 0) ready[count++] = to[edge - 1];
      }
    }
  }

  constexpr void find_cycle(std::size_t systems) noexcept {
    std::size_t waiting[Nodes + 1] = {};
    peel(waiting);
    std::size_t previous[Nodes + 1] = {};
    std::size_t node = end;
    for (std::size_t edge = 0; edge < size; ++edge) {
      if (waiting[from[edge]] != 0) previous[node = to[edge]] = from[edge];
    }
    if (node == end) return;
    for (std::size_t step = 0; step != Nodes; ++step) node = previous[node];
    const std::size_t start = node;
    do {
      if (node < systems) cycle[cycle_size++] = node;
      node = previous[node];
    } while (node != start);
    for (std::size_t i = 0; i < cycle_size / 2; ++i) std::swap(cycle[i], cycle[cycle_size - 1 - i]);
  }
};

template <class T, class List, std::size_t Offset = 0>
inline constexpr std::size_t node_of =
    is_in<T, List> ? Offset + index_in<T>(List{}) : ~std::size_t{0};

template <class S, class All, class Events, class Predecessors, class Successors, class Read,
          class Emitted>
struct EdgesOf;
template <class S, class All, class Events, class... Ps, class... Ss, class... Rs, class... Es>
struct EdgesOf<S, All, Events, TypeList<Ps...>, TypeList<Ss...>, TypeList<Rs...>, TypeList<Es...>> {
  static constexpr std::size_t before_count = sizeof...(Ps) + sizeof...(Rs);
  static constexpr std::size_t after_count = sizeof...(Ss) + sizeof...(Es);
  static constexpr std::size_t before[before_count + 1] = {node_of<Ps, All>...,
                                                           node_of<Rs, Events, All::size>..., 0};
  static constexpr std::size_t after[after_count + 1] = {node_of<Ss, All>...,
                                                         node_of<Es, Events, All::size>..., 0};

  template <class G>
  static constexpr bool add_to(G& graph) noexcept {
    if constexpr (before_count + after_count != 0) {
      for (std::size_t i = 0; i != before_count; ++i) graph.add(before[i], node_of<S, All>);
      for (std::size_t i = 0; i != after_count; ++i) graph.add(node_of<S, All>, after[i]);
    }
    return true;
  }
};

template <class... SystemsInTheCycle>
struct Cycle {
  static_assert(always_false<SystemsInTheCycle...>,
                "weft: the systems named in Cycle<...> each have to run before the next, and the "
                "last before the first; drop an After, Before or Needs, or read an event through "
                "Delayed<E> instead of In<E>");
};

template <class First, class Second>
constexpr bool same_archetypes() noexcept {
  static_assert(
      always_false<First, Second>,
      "weft: the two archetypes named in same_archetypes<...> have the same components, so "
      "each matches the other's entities; add a tag to one, or use a single name");
  return false;
}

template <class First, class Second>
constexpr bool check_pair() noexcept {
  if constexpr (First::template contains<Second> && Second::template contains<First>) {
    return same_archetypes<First, Second>();
  }
  return true;
}

constexpr bool check_archetypes(TypeList<> /*none*/) noexcept { return true; }
template <class First, class... Rest>
constexpr bool check_archetypes(TypeList<First, Rest...> /*distinct*/) noexcept {
  return (check_pair<First, Rest>() && ...) && check_archetypes(TypeList<Rest...>{});
}

template <class All>
struct Seal;
template <class... Ss>
struct Seal<TypeList<Ss...>> {
  using All = TypeList<Ss...>;
  using Events = Joined<typename MentionsOf<Ss>::Emitted...>;
  template <class S>
  using Edges = EdgesOf<S, All, Events,
                        Joined<typename SystemTraits<S>::After, typename SystemTraits<S>::Needs>,
                        typename SystemTraits<S>::Before, typename MentionsOf<S>::Read,
                        typename MentionsOf<S>::Emitted>;

  static constexpr std::size_t edge_count = [] {
    const std::size_t counts[] = {(Edges<Ss>::before_count + Edges<Ss>::after_count)..., 0};
    std::size_t total = 0;
    for (const std::size_t count : counts) total += count;
    return total;
  }();

  static constexpr auto graph = [] {
    Graph<All::size + Events::size, edge_count> result;
    [[maybe_unused]] const bool added[] = {Edges<Ss>::add_to(result)..., true};
    result.find_cycle(All::size);
    return result;
  }();

  template <std::size_t... Is>
  static auto cycle_of(std::index_sequence<Is...>)
      -> Cycle<std::tuple_element_t<graph.cycle[Is], std::tuple<Ss...>>...>;

  static constexpr bool check() noexcept {
    if constexpr (graph.cycle_size != 0) {
      return sizeof(decltype(cycle_of(std::make_index_sequence<graph.cycle_size>{}))) == 0;
    } else {
      return check_archetypes(
          typename Distinct<Joined<typename MentionsOf<Ss>::Archetypes...>>::Type{});
    }
  }
};

}  // namespace weft::detail
