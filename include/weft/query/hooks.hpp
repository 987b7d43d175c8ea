// From a hook's function to its `HookInfo`.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "weft/base/equality.hpp"
#include "weft/query/passes.hpp"
#include "weft/world/hook_options.hpp"

namespace weft::detail {

struct HookInfo {
  HookKind kind = HookKind::match;
  /// For a replacement, its second term is the new value.
  const Signature* signature = nullptr;
  /// The scope's probe is the old value of a replacement.
  void (*call)(const Scope& scope, const Word* segment) = nullptr;
  Equality equal = nullptr;
  Lifetime function = {};             ///< Of the function object, if there is one.
  const TypeInfo* owner = nullptr;    ///< The type or system that declares it.
  const Signature* system = nullptr;  ///< Set for a system: what its `each` matches.
  bool writes_state = false;
};

/// Moves from `function`.
HookId add_hook(WorldHead& head, const HookInfo& info, void* function, HookOptions options);

/// A hook's parameters, less the old value of a replacement.
template <HookKind Kind, class Parameters>
struct HookParameters {
  static constexpr bool valid = Kind < HookKind::replace;
  using Type = Parameters;
};
template <class First, class T, class... Rest>
  requires std::is_same_v<std::remove_cvref_t<First>, Entity>
struct HookParameters<HookKind::replace, TypeList<First, const T&, const T&, Rest...>> {
  static constexpr bool valid = true;
  using Replaced = T;
  using Type = TypeList<First, const T&, Rest...>;
};

/// `Callee::call(scope, arguments...)` calls the hook.
template <class Callee, class Replaced, class Parameters,
          class Indices = std::make_index_sequence<Parameters::size>>
struct HookCall;

template <class Callee, class Replaced, class... Ps, std::size_t... Is>
struct HookCall<Callee, Replaced, TypeList<Ps...>, std::index_sequence<Is...>> {
  template <class First, class... Rest>
  static void with_old(const Scope& scope, First& entity, Rest&... rest) {
    Callee::call(scope, entity, *static_cast<const Replaced*>(scope.probe), rest...);
  }

  static void call(const Scope& scope, [[maybe_unused]] const Word* segment) {
    using Whole = Shape<Ps...>;
    [&](auto&&... arguments) {
      if constexpr (std::is_void_v<Replaced>) {
        Callee::call(scope, arguments...);
      } else {
        with_old(scope, arguments...);
      }
    }(lvalue(Parameter<Ps>::at(Parameter<Ps>::template open<Whole::signature.gathered>(
                                   scope, segment, Whole::table.places[Is]),
                               0, scope))...);
  }
};

/// Wraps a construct hook's callee, and gives the commands that put its result in the place of `T`.
template <class Callee, class T>
struct Construction {
  static void call(const Scope& scope, Entity entity, auto&... arguments) {
    Commands commands(*scope.tapes);
    if constexpr (std::is_void_v<decltype(Callee::call(scope, arguments...))>) {
      Callee::call(scope, arguments...);
      commands.remove<T>(entity);
    } else {
      auto made = Callee::call(scope, arguments...);
      static_assert(!is_in<T, typename Flatten<decltype(made)>::Type>,
                    "weft: on_construct cannot return the component that it replaces");
      commands.add(entity, std::move(made));
      commands.remove<T>(entity);
    }
  }
};

template <class T, class... Rest>
struct HookParameters<HookKind::construct, TypeList<const T&, Rest...>> {
  static constexpr bool valid = true;
  using Replaced = T;
  using Type = TypeList<Entity, const T&, Rest...>;
};

template <HookKind Kind, class Callee, class Spelled>
constexpr HookInfo describe_hook() noexcept {
  using Found = HookParameters<Kind, Spelled>;
  using Parameters = typename Found::Type;
  static_assert(Found::valid || Kind != HookKind::replace,
                "weft: on_replace takes a function of (Entity, const T& old, const T& now)");
  static_assert(Found::valid || Kind != HookKind::construct,
                "weft: on_construct takes a function whose first parameter is the const T& that "
                "it replaces");
  HookInfo info{Kind};
  if constexpr (Found::valid) {
    if constexpr (check_free_pass<Parameters, ShapeOf<Parameters>>()) {
      static_assert((ShapeOf<Parameters>::signature.duties & link_duties) == 0,
                    "weft: making or removing a link runs no hook, so a hook cannot match on "
                    "Targets or Sources; read them through a Navigator parameter");
      info.signature = &ShapeOf<Parameters>::signature;
      if constexpr (Kind == HookKind::replace) {
        info.call = &HookCall<Callee, typename Found::Replaced, Parameters>::call;
        info.equal = equality_of<typename Found::Replaced>();
      } else if constexpr (Kind == HookKind::construct) {
        info.call =
            &HookCall<Construction<Callee, typename Found::Replaced>, void, Parameters>::call;
      } else {
        info.call = &HookCall<Callee, void, Parameters>::call;
      }
    }
  }
  return info;
}

template <HookKind Kind, class Function>
struct FunctionHook {
  static decltype(auto) call(const Scope& scope, auto&... arguments) {
    return (*static_cast<Function*>(scope.function))(arguments...);
  }

  static HookId add(WorldHead& world, Function& function, HookOptions options) {
    HookInfo info;
    if constexpr (check_signature<Function>()) {
      info = describe_hook<Kind, FunctionHook, typename FunctionOf<Function>::Parameters>();
    }
    info.function = lifetime_of<Function, false>();
    return add_hook(world, info, __builtin_addressof(function), options);
  }
};

/// A static function, or a member function of the object that it is given.
template <auto Pointer, class Object>
struct DeclaredHook {
  static decltype(auto) call([[maybe_unused]] const Scope& scope, auto&... arguments) {
    if constexpr (std::is_member_function_pointer_v<decltype(Pointer)>) {
      return (static_cast<Object*>(scope.function)->*Pointer)(arguments...);
    } else {
      return Pointer(arguments...);
    }
  }
};

template <HookKind Kind, auto Pointer, class Holder>
void add_declared_hook(WorldHead& world, const TypeInfo& owner, const Signature* system) {
  using Found = decltype(detail::function_type(Pointer));
  HookInfo info = describe_hook<Kind, DeclaredHook<Pointer, Holder>, typename Found::Parameters>();
  info.owner = &owner;
  info.system = system;
  info.writes_state = !Found::is_const;
  HookOptions options;
  if constexpr (requires { Holder::hook_options; }) options = Holder::hook_options;
  add_hook(world, info, nullptr, options);
}

#define WEFT_INSTALL_HOOK(kind)                                                          \
  if constexpr (requires { detail::function_type(&Holder::on_##kind); }) {               \
    add_declared_hook<HookKind::kind, &Holder::on_##kind, Holder>(world, owner, system); \
  } else {                                                                               \
    static_assert(                                                                       \
        requires { &WithHookNames<Holder>::on_##kind; },                                 \
        "weft: on_" #kind                                                                \
        " must be one public function with no auto parameters, since "                   \
        "its signature says what it matches");                                           \
  }

/// `Holder` is a system, or a specialisation of `Traits`.
template <class Holder>
void install_hooks_of(WorldHead& world, const TypeInfo& owner, const Signature* system) {
  WEFT_INSTALL_HOOK(match)
  WEFT_INSTALL_HOOK(unmatch)
  WEFT_INSTALL_HOOK(replace)
  WEFT_INSTALL_HOOK(construct)
}
#undef WEFT_INSTALL_HOOK

template <class T>
void install_trait_hooks(WorldHead& world) {
  install_hooks_of<Traits<T>>(world, type_info<T>, nullptr);
}

}  // namespace weft::detail
