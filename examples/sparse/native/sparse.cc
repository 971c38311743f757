#include <algorithm>

#include "operators.h"

using Integers = ortx::Tensor<int64_t>;

void kernels::ConstructSparseTensor(ortx::Context&, Integers values, Integers indices,
                                    Integers shape, ortx::OpaqueOutput<SparseTensorSample> result) {
  if (values.rank() != 1 || indices.shape() != values.shape() || shape.shape() != ortx::Shape{1}) {
    ortx::fail("give values and indices the shape [N], and shape the shape [1]");
  }
  result.set({values, indices, shape});
}

void kernels::FetchSparseTensorShape(ortx::Context&, SparseTensorSample sparse,
                                     ortx::Output<int64_t> result) {
  std::copy(sparse.shape.begin(), sparse.shape.end(), result.allocate(sparse.shape.shape()));
}
