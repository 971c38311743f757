// Chooses vector instructions at run time, so that one wheel serves every x86-64 processor.
#pragma once

#if defined(__x86_64__)

inline bool has_avx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

template <typename Loop>
[[gnu::target("avx2"), gnu::flatten]] auto with_avx2(Loop loop) {
  return loop();
}

// Runs `loop`, which the compiler vectorises once for each instruction set. Capture by value, so
// that it knows that no store changes a bound or a pointer.
template <typename Loop>
auto vectorized(Loop loop) {
  return has_avx2() ? with_avx2(loop) : loop();
}

// The best build of a function of tuned/.
#define BEST_TUNED(name) (has_avx2() ? tuned::avx2::name : tuned::baseline::name)

#else

template <typename Loop>
auto vectorized(Loop loop) {
  return loop();
}

#define BEST_TUNED(name) tuned::baseline::name

#endif
