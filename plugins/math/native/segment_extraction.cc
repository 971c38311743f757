#include <algorithm>
#include <numeric>
#include <vector>

#include "instruction_set.h"
#include "operators.h"

namespace {

constexpr size_t kIdsPerPiece = 16384;

size_t count_runs(const int64_t* ids, size_t begin, size_t end) {
  return vectorized([=] {
    size_t count = begin == 0 && ids[0] != 0;
    for (size_t i = std::max<size_t>(begin, 1); i < end; ++i) {
      count += (ids[i] != ids[i - 1]) & (ids[i] != 0);
    }
    return count;
  });
}

// Writes the starts and ends that lie in [begin, end); `run` runs have started before it.
void write_runs(const int64_t* ids, size_t begin, size_t end, size_t run, int64_t* spans,
                int64_t* values) {
  constexpr size_t kBlock = 1024;
  size_t edges[kBlock];
  int64_t previous = begin ? ids[begin - 1] : 0;
  for (size_t block = begin; block < end; block += kBlock) {
    // Gathered without a branch, since runs of unequal lengths defeat prediction.
    size_t count = 0;
    int64_t last = previous;
    for (size_t i = block; i < std::min(end, block + kBlock); ++i) {
      edges[count] = i;
      count += ids[i] != last;
      last = ids[i];
    }
    // Likewise, what belongs to a run of zeros is written here and forgotten.
    int64_t nowhere;
    for (size_t edge : ortx::Span<size_t>(edges, count)) {
      const int64_t id = ids[edge];
      *(previous ? spans + 2 * run - 1 : &nowhere) = edge;
      *(id ? spans + 2 * run : &nowhere) = edge;
      *(id ? values + run : &nowhere) = id;
      run += id != 0;
      previous = id;
    }
  }
}

}  // namespace

void kernels::SegmentExtraction(ortx::Context& context, ortx::Tensor<int64_t> ids,
                                ortx::Output<int64_t> spans, ortx::Output<int64_t> values) {
  if (ids.rank() != 1 && (ids.rank() != 2 || ids.dim(0) != 1)) {
    ortx::fail("ids must have shape [N] or [1, N], not ", ids.shape());
  }
  std::vector<int64_t> runs_before(ids.size() / kIdsPerPiece + 2);
  context.parallel_for(ids.size(), kIdsPerPiece, [&](size_t begin, size_t end) {
    runs_before[begin / kIdsPerPiece + 1] = count_runs(ids.data(), begin, end);
  });
  std::partial_sum(runs_before.begin(), runs_before.end(), runs_before.begin());

  const int64_t runs = runs_before.back();
  int64_t* span_data = spans.allocate({runs, 2});
  int64_t* value_data = values.allocate({runs});
  if (runs == 0) return;
  // Stays only if the last run reaches the end.
  span_data[2 * runs - 1] = ids.size();
  context.parallel_for(ids.size(), kIdsPerPiece, [&](size_t begin, size_t end) {
    write_runs(ids.data(), begin, end, runs_before[begin / kIdsPerPiece], span_data, value_data);
  });
}
