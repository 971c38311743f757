// Ragged tensors to sparse and dense ones.
#include <algorithm>

#include "operators.h"
#include "ragged/row_splits.h"

namespace {

using ragged::RowSplits;

// A loop that ends with each row is mispredicted once a row. So indices are written in blocks of
// a fixed size, which run over into what is written next.
constexpr size_t kBlock = 16;

// Enough rows to make `wanted` output elements, of which all rows together make `elements`.
size_t rows_per_piece(const RowSplits& splits, size_t elements, size_t wanted) {
  return splits.rows() / (1 + elements / wanted) + 1;
}

RowSplits splits_into(const ortx::AnyTensor& values, ortx::Tensor<int64_t> row_splits) {
  if (values.rank() != 1) ortx::fail("values must be a vector, not ", values.shape());
  const RowSplits splits(row_splits);
  splits.require_within(values.size());
  return splits;
}

void write_indices(const RowSplits splits, size_t begin, size_t end, int64_t* indices) {
  const size_t limit = splits.begin(end);
  for (size_t row = begin; row < end; ++row) {
    const size_t first = splits.begin(row), length = splits.length(row);
    int64_t* pairs = indices + 2 * first;
    auto write = [=](size_t column) {
      pairs[2 * column] = row;
      pairs[2 * column + 1] = column;
    };
    size_t column = 0;
    for (; column < length && first + column + kBlock <= limit; column += kBlock) {
      for (size_t i = 0; i < kBlock; ++i) write(column + i);
    }
    for (; column < length; ++column) write(column);
  }
}

}  // namespace

void kernels::RaggedTensorToSparse(ortx::Context& context, ortx::Tensor<int64_t> row_splits,
                                   ortx::Output<int64_t> indices, ortx::Output<int64_t> shape) {
  const RowSplits splits(row_splits);
  splits.require_covering(splits.total());
  int64_t* pairs = indices.allocate({static_cast<int64_t>(splits.total()), 2});
  context.parallel_for(splits.rows(), rows_per_piece(splits, splits.total(), 8192),
                       [&](size_t begin, size_t end) { write_indices(splits, begin, end, pairs); });
  int64_t* dense_shape = shape.allocate({2});
  dense_shape[0] = splits.rows();
  dense_shape[1] = splits.longest();
}

void kernels::RaggedTensorToDense(ortx::Context& context, ortx::AnyTensor,
                                  ortx::Tensor<int64_t> values, int64_t default_value,
                                  ortx::Tensor<int64_t> row_splits, ortx::Output<int64_t> result) {
  const RowSplits splits = splits_into(values, row_splits);
  int64_t* dense = result.allocate({static_cast<int64_t>(splits.rows()), splits.longest()});
  const size_t width = splits.longest();
  const size_t grain = rows_per_piece(splits, splits.rows() * width, 8192);
  context.parallel_for(splits.rows(), grain, [&](size_t begin, size_t end) {
    // One long fill is faster than a short one for each row.
    std::fill(dense + begin * width, dense + end * width, default_value);
    for (size_t row = begin; row < end; ++row) {
      std::copy_n(values.data() + splits.begin(row), splits.length(row), dense + row * width);
    }
  });
}

void kernels::StringRaggedTensorToDense(ortx::Context& context, ortx::AnyTensor,
                                        ortx::Tensor<ortx::String> values,
                                        ortx::Tensor<int64_t> row_splits, ortx::AnyTensor,
                                        ortx::Output<ortx::String> result) {
  const RowSplits splits = splits_into(values, row_splits);
  const auto dense = result.allocate({static_cast<int64_t>(splits.rows()), splits.longest()});
  const size_t grain = rows_per_piece(splits, values.size(), 2048);
  context.parallel_for(splits.rows(), grain, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      for (size_t column = 0; column < splits.length(row); ++column) {
        dense.set(row * splits.longest() + column, values[splits.begin(row) + column]);
      }
    }
  });
}
