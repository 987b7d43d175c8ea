// Lists of types, handled without long folds or deep recursion, so that hundreds fit.
#pragma once

#include <cstddef>
#include <type_traits>

namespace weft::detail {

template <class... Ts>
struct TypeList {
  static constexpr std::size_t size = sizeof...(Ts);
};

template <class...>
inline constexpr bool always_false = false;

template <class... Lists>
struct Join {
  using Type = TypeList<>;
};
template <class... As>
struct Join<TypeList<As...>> {
  using Type = TypeList<As...>;
};
template <class... As, class... Bs, class... Rest>
struct Join<TypeList<As...>, TypeList<Bs...>, Rest...> : Join<TypeList<As..., Bs...>, Rest...> {};
template <class... As, class... Bs, class... Cs, class... Ds, class... Es, class... Fs, class... Gs,
          class... Hs, class... Rest>
struct Join<TypeList<As...>, TypeList<Bs...>, TypeList<Cs...>, TypeList<Ds...>, TypeList<Es...>,
            TypeList<Fs...>, TypeList<Gs...>, TypeList<Hs...>, Rest...>
    : Join<TypeList<As..., Bs..., Cs..., Ds..., Es..., Fs..., Gs..., Hs...>, Rest...> {};

template <class... Lists>
using Joined = typename Join<Lists...>::Type;

/// The position of the first `T`, or the size of the list.
template <class T, class... Ts>
constexpr std::size_t index_in(TypeList<Ts...> /*list*/) noexcept {
  const bool same[] = {__is_same(T, Ts)..., true};
  std::size_t index = 0;
  while (!same[index]) ++index;
  return index;
}

template <class T, class List>
inline constexpr bool is_in = index_in<T>(List{}) < List::size;

template <class List>
inline constexpr bool is_distinct = true;
template <class T, class... Rest>
inline constexpr bool is_distinct<TypeList<T, Rest...>> =
    (!__is_same(T, Rest) && ...) && is_distinct<TypeList<Rest...>>;

}  // namespace weft::detail
