// Passes outside systems: what `World::each`, `count`, `destroy_all` and `sort` forward to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "weft/query/cursor.hpp"
#include "weft/query/loop.hpp"
#include "weft/world/reader.hpp"

namespace weft::detail {

template <class P>
inline constexpr bool is_writing_query = false;

template <class... Ps>
constexpr bool has_writing_query(TypeList<Ps...> /*parameters*/) noexcept {
  return (is_writing_query<std::remove_cvref_t<Ps>> || ...);
}

/// What any `each`, in a system or not, must keep to.
template <class Parameters, class Shape>
constexpr bool check_each() noexcept {
  constexpr bool whole = Shape::signature.has(Role::world) || Shape::signature.has(Role::executor);
  static_assert(
      !whole,
      "weft: an each or a hook cannot take World& or Executor&; take Commands&, Res or Lookup, or "
      "move the work to a system's start or finish");
  static_assert(!has_writing_query(Parameters{}),
                "weft: a Query parameter of an each must only read; make its terms const, and "
                "change other entities through Effects or Commands&");
  return check_shape<Shape>() && !whole && !has_writing_query(Parameters{});
}

/// `InSystem`: the pass is of a `Query` that a system was given, with its change filters.
template <class Parameters, class Shape, bool InSystem = false>
constexpr bool check_free_pass() noexcept {
  constexpr Signature signature = Shape::signature;
  constexpr bool scheduled = (!InSystem && signature.filters_changes()) ||
                             signature.has(Role::events_in) || signature.has(Role::events_out) ||
                             signature.has(Role::events_delayed) || signature.has(Role::effects);
  static_assert(!scheduled,
                "weft: Added, Changed, In, Out, Delayed and Effects work only as parameters of a "
                "system in a schedule");
  static_assert(scheduled || signature.tapes <= 1, "weft: take Commands& once");
  return check_each<Parameters, Shape>() && !scheduled;
}

template <class Function>
constexpr bool check_signature() noexcept {
  static_assert(HasSignature<Function>,
                "weft: the signature is the query, so a function cannot be overloaded or have auto "
                "parameters; spell out each parameter's type");
  return HasSignature<Function>;
}

/// Calls `use` with a pointer to a function object: the function itself, or a pointer to it.
template <class Function, class Use>
void with_object(Function& function, Use&& use) {
  if constexpr (std::is_function_v<Function>) {
    Function* pointer = &function;
    use(&pointer);
  } else {
    use(__builtin_addressof(function));
  }
}

template <class T>
void* erase(T* pointer) noexcept {
  return const_cast<void*>(static_cast<const void*>(pointer));
}

/// `executor` is used only if `Shared`.
template <class Shape, bool Shared>
void launch(const Source& source, Executor* executor, const Kernels& kernels, void* function) {
  if constexpr (Shared) {
    run_pass(source, Shape::signature, *executor, kernels, function);
  } else {
    CursorMemory<Shape> memory(source);
    run_pass(source, Shape::signature, memory.view(), kernels, function);
  }
}

template <class Parameters, class Restrictions, bool Shared, bool InSystem = false, class Function>
void run_each(const Source& source, Executor* executor, Function& function) {
  using Whole = ShapeOf<Parameters, Restrictions>;
  static_assert(!Shared || !Whole::signature.writes_resources,
                "weft: a pass that may run on any thread cannot write a resource; take "
                "Res<const T>");
  if constexpr (check_free_pass<Parameters, Whole, InSystem>()) {
    with_object(function, [&]<class Object>(Object* object) {
      launch<Whole, Shared>(source, executor, Loop<CallBody<Object>, Whole, Parameters>::kernels(),
                            erase(object));
    });
  }
}

template <class Key>
std::uint64_t rank_of(const void* key) noexcept {
  const auto bits = static_cast<std::uint64_t>(*static_cast<const Key*>(key));
  return std::is_signed_v<Key> ? bits ^ std::uint64_t{1} << 63 : bits;
}

template <class Function>
struct Passes {
  static void run(const Source& source, Function& function) {
    if constexpr (check_signature<Function>()) {
      run_each<typename FunctionOf<Function>::Parameters, TypeList<>, false>(source, nullptr,
                                                                             function);
    }
  }

  static void read(const Source& source, Function& function) {
    if constexpr (check_signature<Function>()) {
      static_assert(ShapeOf<typename FunctionOf<Function>::Parameters>::signature.only_reads(),
                    "weft: a pass over a Snapshot or a const World can only read; take "
                    "const T&, const T* and Res<const T>, and no Commands&");
      run(source, function);
    }
  }

  template <class T>
  static void sort(WorldHead& world, Function& function) {
    static_assert(storage_of<T> == Storage::table && !is_tag<T>,
                  "weft: sort orders table rows, so it needs a table component that has data");
    with_object(function, [&]<class Object>(Object* object) {
      using SortKey = std::remove_cvref_t<std::invoke_result_t<Object&, const T&>>;
      SortKeys keys{lifetime_of<SortKey, false>(),
                    [](void* key, void* erased, void* stored) {
                      const WholeValue whole(type_info<T>, stored);
                      ::new (key) SortKey(
                          (*static_cast<Object*>(erased))(*static_cast<const T*>(whole.get())));
                    },
                    [](const void* a, const void* b) {
                      return *static_cast<const SortKey*>(a) < *static_cast<const SortKey*>(b);
                    },
                    nullptr};
      if constexpr (std::is_integral_v<SortKey> && sizeof(SortKey) <= 8)
        keys.rank = &rank_of<SortKey>;
      sort_rows(world, type_info<T>, keys, erase(object));
    });
  }
};

/// A bare component stands for `With` of it.
template <class Term>
using AsRestriction = Restriction<
    std::conditional_t<Parameter<Term>::mistake != Mistake::by_value, Term, With<Term>>>;

template <class... Terms>
struct Selection {
  using Whole = Shape<AsRestriction<Terms>...>;

  static std::size_t count(const Source& source) {
    check_free_pass<TypeList<>, Whole>();
    return count_matches(source, Whole::signature);
  }

  static std::size_t destroy(WorldHead& world) {
    check_free_pass<TypeList<>, Whole>();
    return destroy_matches(world, Whole::signature);
  }
};

}  // namespace weft::detail
