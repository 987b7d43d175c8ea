#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weft/query/query.hpp"

namespace weft {
namespace detail::batches {

inline constexpr std::size_t max_size = 1024;

template <class P>
using Element = typename Parameter<P>::Element;

template <class P>
inline constexpr bool can_gather =
    Parameter<P>::terms[0].role != Role::optional && !TakesLanes<P> && !takes_parent<P> &&
    std::is_trivially_copyable_v<Element<P>> && std::is_copy_constructible_v<Element<P>> &&
    (std::is_const_v<Element<P>> || std::is_copy_assignable_v<Element<P>>);

template <class T>
WEFT_INLINE const T& peek(const T& value) noexcept {
  return value;  // NOLINT(bugprone-return-const-ref-from-parameter): never a temporary
}
template <class T>
WEFT_INLINE const T& peek(const Mut<T>& value) noexcept {
  return value.read();
}

/// Copies of one term's values, and for a mutable term where each came from.
template <class T, std::size_t Size>
class Column {
 public:
  WEFT_INLINE void gather(std::size_t index, T& value) noexcept {
    ::new (static_cast<void*>(bytes_ + index * sizeof(T))) T(std::as_const(value));
    if constexpr (!std::is_const_v<T>) origins_[index] = __builtin_addressof(value);
  }
  WEFT_INLINE void gather(std::size_t index, const Mut<T>& value) noexcept {
    gather(index, value.write());
  }

  WEFT_INLINE std::span<T> first(std::size_t count) noexcept {
    return {std::launder(reinterpret_cast<T*>(bytes_)), count};
  }

  void scatter(std::size_t count) noexcept {
    if constexpr (!std::is_const_v<T>) {
      const std::span<T> values = first(count);
      for (std::size_t i = 0; i < count; ++i) *origins_[i] = std::as_const(values[i]);
    }
  }

 private:
  alignas(alignof(T) > 64 ? alignof(T) : 64) std::byte bytes_[Size * sizeof(T)];
  T* origins_[std::is_const_v<T> ? 1 : Size];
};

template <std::size_t Size, class Function, class Data,
          class Indices = std::make_index_sequence<Data::size>>
class Gatherer;

template <std::size_t Size, class Function, class... Ps, std::size_t... Is>
class Gatherer<Size, Function, TypeList<Ps...>, std::index_sequence<Is...>> {
 public:
  static constexpr bool gatherable = sizeof...(Ps) != 0 && (can_gather<Ps> && ...);
  static constexpr bool takes_spans = std::is_invocable_v<Function&, std::span<Element<Ps>>...>;
  template <class Predicate>
  static constexpr bool can_ask = std::is_invocable_r_v<bool, Predicate&, const Element<Ps>&...>;

  template <class Matches, class Predicate>
  static void run(const Matches& query, Predicate& predicate, Function& function) {
    Batch batch{function};
    std::size_t count = 0;
    // The iterator is the pass, so it has to outlive the last flush.
    auto position = query.begin();
    for (; position != query.end(); ++position) {
      const auto row = *position;
      if (!predicate(batches::peek(std::get<Is>(row))...)) continue;
      (static_cast<Slot<Is, Ps>&>(batch).gather(count, std::get<Is>(row)), ...);
      if (++count == Size) flush(batch, std::exchange(count, 0));
    }
    if (count != 0) flush(batch, count);
  }

 private:
  template <std::size_t Index, class P>
  struct Slot : Column<Element<P>, Size> {};

  struct Batch : Slot<Is, Ps>... {
    explicit Batch(Function& callee) noexcept : function(callee) {}
    Function& function;
  };

  WEFT_INLINE static void call(const Scope& scope, std::size_t count) {
    Batch& batch = *static_cast<Batch*>(scope.function);
    static_cast<void>(batch.function(static_cast<Slot<Is, Ps>&>(batch).first(count)...));
  }
  WEFT_FLATTEN WEFT_VECTORISE static void baseline(const Scope& scope, const Word* /*segments*/,
                                                   std::size_t count, std::size_t /*begin*/,
                                                   std::size_t /*end*/) {
    call(scope, count);
  }
  WEFT_FLATTEN WEFT_WIDE WEFT_VECTORISE static void wide(const Scope& scope,
                                                         const Word* /*segments*/,
                                                         std::size_t count, std::size_t /*begin*/,
                                                         std::size_t /*end*/) {
    call(scope, count);
  }

  static void flush(Batch& batch, std::size_t count) {
    Kernel kernel = &baseline;
    if constexpr (WEFT_HAS_WIDE_LOOPS) kernel = choose({&baseline, &wide});
    kernel(Scope{&batch}, nullptr, count, 0, 0);
    (static_cast<Slot<Is, Ps>&>(batch).scatter(count), ...);
  }
};

}  // namespace detail::batches

/// One pass that copies the matches for which `predicate(values...)` holds into arrays of `Size`,
/// aligned to 64 bytes. `function` takes a `std::span` for each term that carries data; mutable
/// ones are then written back. Only the last batch can be short, and none is empty.
template <std::size_t Size = 64, class... Terms, class Predicate, class Function>
void each_batch(const Query<Terms...>& query, Predicate&& predicate, Function&& function) {
  using Gatherer = detail::batches::Gatherer<Size, std::remove_reference_t<Function>,
                                             detail::Joined<detail::DataList<Terms>...>>;
  constexpr bool sized = Size >= 1 && Size <= detail::batches::max_size;
  constexpr bool asks = Gatherer::template can_ask<std::remove_reference_t<Predicate>>;
  static_assert(sized, "weft: a batch holds from 1 to 1024 rows");
  static_assert(Gatherer::gatherable,
                "weft: each_batch copies values, so its query needs at least one, and each must be "
                "Entity or a trivially copyable component that is not optional");
  static_assert(!Gatherer::gatherable || asks,
                "weft: the predicate of each_batch takes each term that carries data, in order, by "
                "value or const reference, and returns bool");
  static_assert(!Gatherer::gatherable || !asks || Gatherer::takes_spans,
                "weft: the function of each_batch takes a std::span for each term that carries "
                "data, in order: of T for T& and Mut<T>, and of const T for the rest");
  if constexpr (sized && Gatherer::gatherable && asks && Gatherer::takes_spans) {
    Gatherer::run(query, predicate, function);
  }
}

/// The same for every match.
template <std::size_t Size = 64, class... Terms, class Function>
void each_batch(const Query<Terms...>& query, Function&& function) {
  weft::each_batch<Size>(query, [](const auto&...) { return true; }, function);
}

}  // namespace weft
