#pragma once

// An attribute and not -mavx2, which could leak AVX2 copies of inline functions to other sides.
#if defined(__x86_64__)
#define BENCH_WIDE [[gnu::target("avx2")]]
#define BENCH_CPU_IS_WIDE __builtin_cpu_supports("avx2")
#else
#define BENCH_WIDE
#define BENCH_CPU_IS_WIDE false
#endif
