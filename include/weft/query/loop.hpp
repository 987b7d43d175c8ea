// The typed inner loop: the only code that is compiled again for each pass.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include "weft/query/shape.hpp"

namespace weft::detail {

template <class Pointer, bool Alone>
struct MaybeRestrict {
  using Type = Pointer;
};
template <class T>
struct MaybeRestrict<T*, true> {
  using Type = T* __restrict;
};

/// How a pass calls a function object. A `Body` says:
/// - `call`, and the `Function` that it is given;
/// - `Result` and `reduce`, if results are folded;
/// - `sealed`: nothing else reaches the rows during the pass;
/// - `constant`: nothing changes the function object during the pass;
/// - `small`: inlining all that it calls is unlikely to cost much compile time.
template <class F>
struct CallBody {
  using Function = F;
  using Result = void;
  static constexpr bool sealed = false;
  static constexpr bool small = std::is_empty_v<F>;
  static constexpr bool constant = [] {
    if constexpr (HasSignature<F>) {  // A closure, which nothing can assign to, and not mutable.
      return FunctionOf<F>::is_const && !std::is_copy_assignable_v<std::remove_const_t<F>>;
    }
    return false;
  }();

  template <class... Arguments>
  WEFT_INLINE static void call(F& function, Arguments&&... arguments) {
    static_cast<void>(function(std::forward<Arguments>(arguments)...));
  }
};

/// `Parameters` are the first of `Shape`'s, and are passed to the body.
template <class Body, class Shape, class Parameters,
          class Indices = std::make_index_sequence<Parameters::size>>
struct Loop;

template <class Body, class Shape, class... Ps, std::size_t... Is>
struct Loop<Body, Shape, TypeList<Ps...>, std::index_sequence<Is...>> {
  using Function = typename Body::Function;
  using Result = typename Body::Result;
  static constexpr bool gathered = Shape::signature.gathered;
  static constexpr std::size_t stride = segment_head + Shape::signature.columns;

  static constexpr bool descends = Shape::signature.descends() && !gathered;
  /// It takes a segment one block of lanes at a time.
  static constexpr bool in_blocks = Shape::signature.lanes && !gathered && !descends;

  template <class P>
  using Opened =
      decltype(Parameter<P>::template open<gathered>(std::declval<const Scope&>(), nullptr, {}));
  template <class P>
  using Column =
      typename MaybeRestrict<Opened<P>, Body::sealed && !Shape::signature.descends()>::Type;
  using Callee = typename MaybeRestrict<Function*, Body::constant>::Type;

  /// `visits` are those of the segment, if it has any.
  template <class P>
  WEFT_INLINE static decltype(auto) at(Opened<P> column, std::size_t row,
                                       [[maybe_unused]] const Visit* visits,
                                       [[maybe_unused]] const Scope& scope) {
    if constexpr (descends && takes_parent<P>) {
      return Parameter<P>::of(column, visits[row].parent, scope);
    } else if constexpr (descends) {
      return Parameter<P>::at(column, visits[row].row, scope);
    } else if constexpr (in_blocks && TakesLanes<P>) {
      return Parameter<P>::in_block(column, row);
    } else {
      return Parameter<P>::at(column, row, scope);
    }
  }

  WEFT_INLINE static void rows(Callee function, [[maybe_unused]] const Scope& scope,
                               [[maybe_unused]] std::uint64_t position, std::size_t row,
                               std::size_t end, Column<Ps>... columns) {
    [[maybe_unused]] const Visit* visits = descends ? scope.visits + position : nullptr;
    if constexpr (std::is_void_v<Result>) {
      for (; row < end; ++row) {
        Body::call(*function, lvalue(at<Ps>(columns, row, visits, scope))...);
      }
    } else {
      Tape& tape = scope.tapes[Shape::signature.tapes];
      while (row < end) {
        const std::uint64_t block = (position + row) >> block_bits;
        const std::uint64_t block_end = ((block + 1) << block_bits) - position;
        const std::size_t stop = block_end < end ? static_cast<std::size_t>(block_end) : end;
        if (tape.partial == nullptr || tape.row_block != block) {
          tape.partial = &tape.append<Result>(
              Body::call(*function, lvalue(at<Ps>(columns, row, visits, scope))...));
          tape.row_block = block;
          ++row;
        }
        Result folded = std::move(*static_cast<Result*>(tape.partial));
        for (; row < stop; ++row) {
          Body::reduce(*function, folded,
                       Body::call(*function, lvalue(at<Ps>(columns, row, visits, scope))...));
        }
        *static_cast<Result*>(tape.partial) = std::move(folded);
      }
    }
  }

  /// Only arithmetic on its own row, as far as the signature shows.
  static constexpr bool tight =
      Body::small && std::is_void_v<Result> && !gathered && Shape::signature.per_row &&
      Shape::signature.tapes == 0 && !Shape::signature.has(Role::query) &&
      !Shape::signature.has(Role::lookup) && !Shape::signature.has(Role::random) && !descends;

  // g++ honours `__restrict` only for what is inlined here before this is itself inlined.
  WEFT_FLATTEN static void tight_rows(Callee function, [[maybe_unused]] const Scope& scope,
                                      std::size_t row, std::size_t end, Column<Ps>... columns) {
    WEFT_UNROLL
    for (; row < end; ++row) {
      Body::call(*function, lvalue(at<Ps>(columns, row, nullptr, scope))...);
    }
  }

  WEFT_INLINE static void run(const Scope& scope, [[maybe_unused]] std::uint64_t position,
                              std::size_t begin, std::size_t end, Opened<Ps>... columns) {
    auto* function = static_cast<Function*>(scope.function);
    if constexpr (tight) {
      tight_rows(function, scope, begin, end, columns...);
    } else {
      rows(function, scope, position, begin, end, columns...);
    }
  }

  /// The segment's first row may be anywhere in a block, and so `first` may be before it.
  WEFT_INLINE static void blocks(const Scope& scope, std::uint64_t position, std::size_t begin,
                                 std::size_t end, Opened<Ps>... columns) {
    const std::size_t skew = (skew_of<Ps>(columns) | ... | 0);
    while (begin < end) {
      const std::size_t row = (skew + begin) % lane_rows;
      const std::size_t first = begin - row;
      const std::size_t stop = end - first < lane_rows ? end - first : lane_rows;
      run(scope, position + first, row, stop, advanced<Ps>(columns, first)...);
      begin = first + stop;
    }
  }

  WEFT_INLINE static void segments(const Scope& scope, const Word* segment, std::size_t count,
                                   std::size_t begin, std::size_t end) {
    for (; count != 0; --count, segment += stride) {
      const auto size = static_cast<std::size_t>(segment[0].number);
      if constexpr (in_blocks) {
        blocks(scope, segment[1].number, begin, size < end ? size : end,
               Parameter<Ps>::template open<gathered>(scope, segment, Shape::table.places[Is])...);
      } else {
        run(scope, segment[1].number, begin, size < end ? size : end,
            Parameter<Ps>::template open<gathered>(scope, segment, Shape::table.places[Is])...);
      }
    }
  }

  WEFT_VECTORISE static void baseline(const Scope& scope, const Word* segment, std::size_t count,
                                      std::size_t begin, std::size_t end) {
    segments(scope, segment, count, begin, end);
  }
  WEFT_WIDE WEFT_VECTORISE static void wide(const Scope& scope, const Word* segment,
                                            std::size_t count, std::size_t begin, std::size_t end) {
    segments(scope, segment, count, begin, end);
  }
  // With two callers, a compiler would no longer inline a body of middling size by itself.
  WEFT_FLATTEN WEFT_VECTORISE static void flat_baseline(const Scope& scope, const Word* segment,
                                                        std::size_t count, std::size_t begin,
                                                        std::size_t end) {
    segments(scope, segment, count, begin, end);
  }
  WEFT_FLATTEN WEFT_WIDE WEFT_VECTORISE static void flat_wide(const Scope& scope,
                                                              const Word* segment,
                                                              std::size_t count, std::size_t begin,
                                                              std::size_t end) {
    segments(scope, segment, count, begin, end);
  }

  WEFT_FLATTEN static void listed(const Scope& scope, const Word* row, std::size_t count,
                                  std::size_t /*begin*/, std::size_t /*end*/) {
    Function& function = *static_cast<Function*>(scope.function);
    WEFT_UNROLL
    for (; count != 0; --count, row += Shape::signature.columns) {
      Body::call(function, lvalue(Parameter<Ps>::at(Parameter<Ps>::template open<gathered>(
                                                        scope, row, Shape::table.places[Is]),
                                                    0, scope))...);
    }
  }

  static constexpr Kernels kernels() noexcept {
    Kernels all = long_kernels();
    if constexpr (tight && Body::sealed) all.listed = &listed;
    return all;
  }

  static constexpr Kernels long_kernels() noexcept {
    constexpr Signature signature = Shape::signature;
    constexpr bool vectorisable = WEFT_HAS_WIDE_LOOPS && !gathered && signature.per_row &&
                                  signature.tapes == 0 && !signature.has(Role::query);
    if constexpr (!vectorisable) {
      return {&baseline, &baseline};
    } else if constexpr (Body::small) {
      return {&flat_baseline, &flat_wide};
    } else {
      return {&baseline, &wide};
    }
  }
};

/// Calls a function once for each segment, with a span for each of `Ps`.
template <class Function, class Shape, class... Ps>
struct PageLoop {
  template <class P>
  WEFT_INLINE static auto span_of(const Word* segment, std::size_t column) noexcept {
    using Value = typename Parameter<P>::Element;
    auto* first = static_cast<Value*>(segment[segment_head + column].pointer);
    return std::span<Value>(first,
                            first == nullptr ? 0 : static_cast<std::size_t>(segment[0].number));
  }

  template <std::size_t... Is>
  WEFT_INLINE static void segments(const Scope& scope, const Word* segment, std::size_t count,
                                   std::index_sequence<Is...> /*columns*/) {
    for (; count != 0; --count, segment += segment_head + Shape::signature.columns) {
      (*static_cast<Function*>(scope.function))(lvalue(span_of<Ps>(segment, Is))...);
    }
  }

  WEFT_VECTORISE static void baseline(const Scope& scope, const Word* segment, std::size_t count,
                                      std::size_t /*begin*/, std::size_t /*end*/) {
    segments(scope, segment, count, std::index_sequence_for<Ps...>{});
  }
  WEFT_WIDE WEFT_VECTORISE static void wide(const Scope& scope, const Word* segment,
                                            std::size_t count, std::size_t /*begin*/,
                                            std::size_t /*end*/) {
    segments(scope, segment, count, std::index_sequence_for<Ps...>{});
  }

  static constexpr Kernels kernels() noexcept {
    if constexpr (WEFT_HAS_WIDE_LOOPS) return {&baseline, &wide};
    return {&baseline, &baseline};
  }
};

}  // namespace weft::detail
