// What the library asks of the compiler.
#pragma once

#if defined(__GNUC__)
#define WEFT_INLINE [[gnu::always_inline]] inline
#define WEFT_FLATTEN [[gnu::flatten]]
#define WEFT_COLD [[gnu::cold, gnu::noinline]]
#define WEFT_PURE [[gnu::pure]]
#define WEFT_PREFETCH(address) __builtin_prefetch(address)
// To the second-level cache, which can wait for more lines at once than the first.
#define WEFT_PREFETCH_STREAM(address) __builtin_prefetch(address, 0, 2)
#define WEFT_UNREACHABLE() __builtin_unreachable()
#else
#define WEFT_INLINE inline
#define WEFT_FLATTEN
#define WEFT_COLD
#define WEFT_PURE
#define WEFT_PREFETCH(address) static_cast<void>(address)
#define WEFT_PREFETCH_STREAM(address) static_cast<void>(address)
#define WEFT_UNREACHABLE() static_cast<void>(0)
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define WEFT_HIDDEN [[gnu::visibility("hidden")]]
#else
#define WEFT_HIDDEN
#endif

// At -O2, g++ vectorises only loops whose trip count it knows, unless it is asked.
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__)
#define WEFT_VECTORISE \
  [[gnu::optimize("tree-vectorize", "vect-cost-model=dynamic", "unswitch-loops")]]
// It also leaves unrolling to be asked for, which a loop that cannot be vectorised gains most from.
#define WEFT_UNROLL _Pragma("GCC unroll 4")
#else
#define WEFT_VECTORISE
#define WEFT_UNROLL
#endif

// A second copy of each inner loop is worth compiling only when it would differ from the first.
#if defined(__GNUC__) && defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__AVX2__) && \
    !defined(_WIN32)
#define WEFT_HAS_WIDE_LOOPS 1
#define WEFT_WIDE [[gnu::target("avx2")]]
#else
#define WEFT_HAS_WIDE_LOOPS 0
#define WEFT_WIDE
#endif
