// Lends ONNX Runtime's pool to the code in tuned/.
#pragma once

#include <ortx/kernel.h>

#include <algorithm>

#include "tuned/split.h"

inline tuned::Split split_on_pool(const ortx::Context& context) {
  return [&context](int64_t size, int64_t grain, const tuned::Task& task) {
    context.parallel_for(size, grain, task);
  };
}

// For work inside a piece that already runs on the pool. The pieces are the same as on the pool,
// so that a matrix gives the same result in a batch as alone.
inline void split_in_turn(int64_t size, int64_t grain, const tuned::Task& task) {
  for (int64_t begin = 0; begin < size; begin += grain) task(begin, std::min(size, begin + grain));
}
