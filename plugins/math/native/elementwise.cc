#include "instruction_set.h"
#include "operators.h"

void kernels::NegPos(ortx::Context& context, ortx::Tensor<float> x, ortx::Output<float> neg,
                     ortx::Output<float> pos) {
  const float* values = x.data();
  float* below = neg.allocate(x.shape());
  float* above = pos.allocate(x.shape());
  context.parallel_for(x.size(), 16384, [&](size_t begin, size_t end) {
    vectorized([=] {
      for (size_t i = begin; i < end; ++i) {
        const float value = values[i];
        below[i] = value > 0 ? 0 : value;
        above[i] = value > 0 ? value : 0;
      }
    });
  });
}
