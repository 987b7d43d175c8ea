// From a call's arguments to a list of types and the addresses of ready values.
//
// Values are staged before the world is touched. So an argument may refer into the world, a
// constructor that throws changes nothing, and the compiled code only ever moves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weft/base/box.hpp"
#include "weft/base/components.hpp"
#include "weft/base/entity.hpp"
#include "weft/base/type_info.hpp"
#include "weft/base/type_list.hpp"
#include "weft/world/archetype.hpp"

namespace weft {

class ComponentList;

}  // namespace weft

namespace weft::detail {

template <>
inline constexpr Duty duty_of<ComponentList> = duty_list;

struct Bundle {
  const TypeInfo* const* types;
  std::uint32_t size;
  std::uint32_t hash;
  bool has_lists = false;  ///< Its real types are known only from its values.
};

/// One address for each type of a bundle. The values are moved from.
using Values = std::initializer_list<void*>;

template <class... Ts>
inline constexpr const TypeInfo* bundle_types[sizeof...(Ts) + 1] = {&type_info<Ts>..., nullptr};

template <class... Ts>
constexpr Bundle describe_bundle() noexcept {
  static_assert(is_distinct<TypeList<Ts...>>,
                "weft: a component type is repeated; an entity has one of each");
  static_assert(!(is_archetype<Ts> || ...),
                "weft: an archetype is not a value; write spawn<Archetype>(overrides...)");
  static_assert(!(std::is_same_v<Ts, Entity> || ...),
                "weft: Entity is not a component; hold it in a struct, or use Ref<T>");
  static_assert((std::is_same_v<Sought<Ts>, Ts> && ...),
                "weft: Targets and Sources are not components; call link or unlink");
  std::uint32_t hash = 0;
  ((hash = hash * 31 + type_info<Ts>.hash), ...);
  return {bundle_types<Ts...>, sizeof...(Ts), hash, (std::is_same_v<Ts, ComponentList> || ...)};
}

template <class... Ts>
inline constexpr Bundle bundle = describe_bundle<Ts...>();

template <class... Ts>
constexpr const Bundle& bundle_of(TypeList<Ts...> /*types*/) noexcept {
  return bundle<Ts...>;
}

/// An argument that stands for `T{}`, built where it is needed.
template <class T>
struct Default {};

template <class Argument>
struct PartType {
  using Type = Argument;
};
template <class T>
struct PartType<Default<T>> {
  using Type = T;
};

/// The component that an argument gives.
template <class Argument>
using Part = typename PartType<std::remove_cvref_t<Argument>>::Type;

template <class T>
inline constexpr bool is_tuple = false;
template <class... Ts>
inline constexpr bool is_tuple<std::tuple<Ts...>> = true;

/// Larger values are staged in the pool, since they might not fit on the stack.
inline constexpr std::size_t largest_on_stack = 4096;

template <class T, bool Boxed = is_unversioned<T> || (sizeof(T) > largest_on_stack)>
class Staged {
 public:
  template <class... Arguments>
  WEFT_INLINE explicit Staged(Pool* /*pool*/, Arguments&&... arguments)
      : value_(make(std::forward<Arguments>(arguments)...)) {}
  WEFT_INLINE Staged(Pool* /*pool*/, Default<T>&& /*marker*/) : value_() {}

  WEFT_INLINE void* address() noexcept { return value(); }
  WEFT_INLINE T* value() noexcept { return __builtin_addressof(value_); }

 private:
  template <class... Arguments>
  WEFT_INLINE static T make(Arguments&&... arguments) {
    if constexpr (std::is_constructible_v<T, Arguments...>) {
      return T(std::forward<Arguments>(arguments)...);
    } else {
      return T{std::forward<Arguments>(arguments)...};
    }
  }

  T value_;
};

/// Keeps an array well-formed, so that its descriptor's error is the only one.
template <class T, std::size_t Size>
class Staged<T[Size], false> {
 public:
  Staged(Pool* /*pool*/, const T* /*values*/) noexcept {}
  void* address() noexcept { return nullptr; }
};

/// Fails for a world that has been moved from, which has none.
Pool& require_pool(Pool* pool);

template <class T>
class Staged<T, true> {
 public:
  template <class... Arguments>
  explicit Staged(Pool* pool, Arguments&&... arguments)
      : box_(require_pool(pool), std::forward<Arguments>(arguments)...) {}
  Staged(Pool* pool, Default<T>&& /*marker*/) : box_(require_pool(pool)) {}

  void* address() noexcept { return is_unversioned<T> ? static_cast<void*>(&box_) : box_.get(); }
  T* value() noexcept { return box_.get(); }

 private:
  Box<T> box_;
};

template <class Argument>
WEFT_INLINE auto references_in(Argument&& argument) noexcept {
  if constexpr (is_tuple<std::remove_cvref_t<Argument>>) {
    return std::apply(
        [](auto&&... parts) {
          return std::tuple_cat(references_in(std::forward<decltype(parts)>(parts))...);
        },
        std::forward<Argument>(argument));
  } else {
    return std::forward_as_tuple(std::forward<Argument>(argument));
  }
}

template <class Given, class... Ts>
auto missing_from(TypeList<Ts...>)
    -> Joined<std::conditional_t<is_in<Ts, Given>, TypeList<>, TypeList<Ts>>...>;

template <class... Missing, class Function, class... Arguments>
WEFT_INLINE decltype(auto) with_defaults(TypeList<Missing...> /*missing*/, Function& function,
                                         Arguments&&... arguments) {
  static_assert((std::is_default_constructible_v<Missing> && ...),
                "weft: a component that was given no value has no default constructor; pass one");
  if constexpr ((std::is_default_constructible_v<Missing> && ...)) {
    return function(Default<Missing>{}..., std::forward<Arguments>(arguments)...);
  } else {
    return function(std::forward<Arguments>(arguments)...);
  }
}

/// Calls `function` with one argument for each component: tuples are flattened, and whatever
/// `Named` lists and the arguments lack is a `Default`.
template <class... Named, class Function, class... Arguments>
WEFT_INLINE decltype(auto) with_parts(Function&& function, Arguments&&... arguments) {
  if constexpr ((is_tuple<std::remove_cvref_t<Arguments>> || ...)) {
    return std::apply(
        [&](auto&&... parts) {
          return with_parts<Named...>(function, std::forward<decltype(parts)>(parts)...);
        },
        std::tuple_cat(references_in(std::forward<Arguments>(arguments))...));
  } else if constexpr (sizeof...(Named) == 0) {
    return function(std::forward<Arguments>(arguments)...);
  } else {
    static_assert(((!std::is_arithmetic_v<Part<Arguments>> ||
                    is_in<Part<Arguments>, ComponentsOf<Named...>>) &&
                   ...),
                  "weft: a number here would become a component of its own; to construct a "
                  "component from it, pass T{...} or call emplace<T>");
    using Missing = decltype(missing_from<TypeList<Part<Arguments>...>>(ComponentsOf<Named...>{}));
    return with_defaults(Missing{}, function, std::forward<Arguments>(arguments)...);
  }
}

template <class T>
struct Flatten {
  using Type = TypeList<T>;
};
template <class... Ts>
struct Flatten<std::tuple<Ts...>> {
  using Type = Joined<typename Flatten<std::remove_cvref_t<Ts>>::Type...>;
};

}  // namespace weft::detail
