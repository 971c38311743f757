// Reductions over the rows that share an id. Rows are combined in order, so that sums of floats
// don't depend on the number of threads.
#include <algorithm>
#include <limits>
#include <type_traits>
#include <vector>

#include "instruction_set.h"
#include "operators.h"

namespace {

constexpr size_t kElementsPerPiece = 16384;

struct Sum {
  static constexpr bool kAverages = false;

  template <typename Number>
  static constexpr Number neutral() {
    return 0;
  }
  template <typename Number>
  static Number combine(Number a, Number b) {
    if constexpr (std::is_integral_v<Number>) {
      return static_cast<std::make_unsigned_t<Number>>(a) + b;  // Wraps around.
    } else {
      return a + b;
    }
  }
};

struct Mean : Sum {
  static constexpr bool kAverages = true;
};

template <bool kLargest>
struct Extreme {
  static constexpr bool kAverages = false;

  template <typename Number>
  static constexpr Number neutral() {
    using Limits = std::numeric_limits<Number>;
    if (Limits::has_infinity) return kLargest ? -Limits::infinity() : Limits::infinity();
    return kLargest ? Limits::min() : Limits::max();
  }
  template <typename Number>
  static Number combine(Number a, Number b) {
    const Number best = (kLargest ? a < b : b < a) ? b : a;  // a, if either is NaN.
    return b != b ? b : best;
  }
};

template <typename Number>
Number average(Number sum, size_t count) {
  using Wide = std::conditional_t<std::is_integral_v<Number>, int64_t, Number>;
  return static_cast<Number>(sum / static_cast<Wide>(static_cast<int64_t>(count)));
}

// The output has `segments` in place of the first `id_rank` dimensions of `data`.
std::vector<int64_t> result_shape(const ortx::AnyTensor& data, size_t id_rank, int64_t segments) {
  std::vector<int64_t> shape(1 + data.rank() - id_rank, segments);
  std::copy(data.shape().begin() + id_rank, data.shape().end(), shape.begin() + 1);
  return shape;
}

template <typename Id>
int64_t count_sorted_segments(ortx::Context& context, const ortx::AnyTensor& data,
                              ortx::Tensor<Id> ids) {
  if (ids.rank() != 1 || data.rank() == 0 || data.dim(0) != ids.dim(0)) {
    ortx::fail("ids must have one id for each row of data, but their shapes are ", ids.shape(),
               " and ", data.shape());
  }
  if (ids.size() == 0) return 0;
  const Id* id = ids.data();
  context.parallel_for(ids.size(), 2 * kElementsPerPiece, [&](size_t begin, size_t end) {
    const bool is_wrong = vectorized([=] {
      Id wrong = id[0] < 0;
      for (size_t i = std::max<size_t>(begin, 1); i < end; ++i) wrong |= id[i] < id[i - 1];
      return wrong != 0;
    });
    if (!is_wrong) return;
    const size_t i = id[0] < 0 ? 0 : std::is_sorted_until(ids.begin(), ids.end()) - id;
    ortx::fail("ids must be sorted and not negative, but ids[", i, "] is ", id[i],
               "; sort the rows, or use UnsortedSegmentSum");
  });
  // The host refuses so large an output, unless its rows are empty.
  const int64_t last = id[ids.size() - 1];
  return last + (last < std::numeric_limits<int64_t>::max());
}

// Reduces `count` rows of `width` elements into `result`.
template <typename Reduction, typename Number>
void reduce_rows(const Number* rows, size_t count, size_t width, Number* result) {
  constexpr Number kNeutral = Reduction::template neutral<Number>();
  vectorized([=] {
    Number* __restrict totals = result;
    for (size_t i = 0; i < width; ++i) totals[i] = Reduction::combine(kNeutral, rows[i]);
    const Number *row = rows + width, *end = rows + count * width;
    // Four rows to a store.
    for (; static_cast<size_t>(end - row) >= 4 * width; row += 4 * width) {
      for (size_t i = 0; i < width; ++i) {
        Number total = totals[i];
        for (size_t k = 0; k < 4; ++k) total = Reduction::combine(total, row[k * width + i]);
        totals[i] = total;
      }
    }
    for (; row < end; row += width) {
      for (size_t i = 0; i < width; ++i) totals[i] = Reduction::combine(totals[i], row[i]);
    }
    if constexpr (Reduction::kAverages) {
      for (size_t i = 0; i < width; ++i) totals[i] = average(totals[i], count);
    }
  });
}

// A total that starts again without a branch, since segments of unequal lengths defeat prediction.
template <typename Reduction, typename Number, bool = std::is_integral_v<Number>>
struct RunningTotal {
  Number total = 0;

  Number add(Number value, bool continues) {
    constexpr Number kNeutral = Reduction::template neutral<Number>();
    return total = Reduction::combine(kNeutral ^ ((total ^ kNeutral) & -Number{continues}), value);
  }
};

// Only in a vector can a float be masked without a slow trip to another register.
template <typename Reduction, typename Number>
struct RunningTotal<Reduction, Number, false> {
  using Bits = std::conditional_t<sizeof(Number) == 4, int32_t, int64_t>;
  typedef Bits Mask __attribute__((vector_size(16)));
  typedef Number Vector __attribute__((vector_size(16)));
  Vector total = {};

  Number add(Number value, bool continues) {
    const Vector neutral = {Reduction::template neutral<Number>()};
    const Mask keep = {-Bits{continues}};
    total = Vector((Mask(total) & keep) | (Mask(neutral) & ~keep));
    total = Reduction::combine(total, Vector{value});
    return total[0];
  }
};

// For rows of one element: stores the running total of each segment, of which the last stays.
template <typename Reduction, typename Number, typename Id>
void reduce_elements(const Number* data, const Id* ids, size_t begin, size_t end, Number* result) {
  vectorized([=] {
    RunningTotal<Reduction, Number> running;
    size_t count = 0;
    Id previous = -1;
    for (size_t i = begin; i < end; ++i) {
      const Id id = ids[i];
      const Number total = running.add(data[i], id == previous);
      count = (count & -size_t{id == previous}) + 1;
      result[id] = Reduction::kAverages ? average(total, count) : total;
      previous = id;
    }
  });
}

template <typename Reduction, typename Number, typename Id>
void reduce_sorted(ortx::Context& context, ortx::Tensor<Number> data, ortx::Tensor<Id> ids,
                   ortx::Output<Number> output) {
  const int64_t segments = count_sorted_segments(context, data, ids);
  Number* result = output.allocate(result_shape(data, 1, segments));
  if (data.size() == 0) return;
  const size_t width = data.size() / ids.size();
  auto next_start = [&](size_t row) -> size_t {
    return row ? std::upper_bound(ids.begin() + row, ids.end(), ids[row - 1]) - ids.begin() : 0;
  };
  // A piece takes the segments that start in it, and the unused ids before each.
  context.parallel_for(ids.size(), kElementsPerPiece / width, [&](size_t first, size_t last) {
    const size_t begin = next_start(first), end = next_start(last);
    if (begin == end) return;
    size_t unwritten = begin ? size_t{1} + ids[begin - 1] : 0;
    if (width == 1) {
      std::fill(result + unwritten, result + ids[end - 1], 0);
      reduce_elements<Reduction>(data.data(), ids.data(), begin, end, result);
      return;
    }
    for (size_t row = begin, count; row < end; row += count) {
      const Id id = ids[row];
      for (count = 1; row + count < end && ids[row + count] == id;) ++count;
      std::fill(result + unwritten * width, result + id * width, 0);
      reduce_rows<Reduction>(&data[row * width], count, width, result + id * width);
      unwritten = size_t{1} + id;
    }
  });
}

template <typename Id>
void check_below(ortx::Tensor<Id> ids, int64_t segments) {
  if (segments > std::numeric_limits<Id>::max()) return;
  const bool is_wrong = vectorized([ids, limit = static_cast<Id>(segments)] {
    Id wrong = 0;
    for (Id id : ids) wrong |= id >= limit;
    return wrong != 0;
  });
  if (is_wrong) {
    ortx::fail("ids must be below num_segments, ", segments, ", but one is ",
               *std::max_element(ids.begin(), ids.end()));
  }
}

template <typename Number, typename Id>
void sum_unsorted(ortx::Context& context, ortx::Tensor<Number> data, ortx::Tensor<Id> ids,
                  int64_t segments, ortx::Output<Number> output) {
  if (ids.rank() > data.rank() || ortx::Shape(data.shape().data(), ids.rank()) != ids.shape()) {
    ortx::fail("the shape of data must start with that of ids, but they are ", data.shape(),
               " and ", ids.shape());
  }
  check_below(ids, segments);
  const std::vector<int64_t> shape = result_shape(data, ids.rank(), segments);
  Number* result = output.allocate(shape);
  size_t width = 1;
  for (size_t axis = 1; axis < shape.size(); ++axis) width *= shape[axis];
  if (width == 0) return;
  if (width == 1) {
    std::fill_n(result, segments, 0);
    for (size_t i = 0; i < ids.size(); ++i) {
      if (const Id id = ids[i]; id >= 0) result[id] = Sum::combine(result[id], data[i]);
    }
    return;
  }
  // Each piece reads all ids and adds the rows of its own segments, which pays for wide rows.
  const size_t pieces = 1 + std::min({width / 32, data.size() / kElementsPerPiece, size_t{7}});
  context.parallel_for(segments, segments / pieces + 1, [&](size_t begin, size_t end) {
    std::fill(result + begin * width, result + end * width, 0);
    vectorized([=, rows = data.data(), id = ids.data(), count = ids.size()] {
      for (size_t row = 0; row < count; ++row) {
        const size_t segment = id[row];  // A negative id is past every end.
        if (segment < begin || segment >= end) continue;
        Number* __restrict totals = result + segment * width;
        const Number* values = rows + row * width;
        for (size_t i = 0; i < width; ++i) totals[i] = Sum::combine(totals[i], values[i]);
      }
    });
  });
}

}  // namespace

template <typename Number, typename Id>
void kernels::SegmentSum(ortx::Context& context, ortx::Tensor<Number> data, ortx::Tensor<Id> ids,
                         ortx::Output<Number> result) {
  reduce_sorted<Sum>(context, data, ids, result);
}
ORTX_INSTANTIATE_SegmentSum;

template <typename Number, typename Id>
void kernels::SegmentMean(ortx::Context& context, ortx::Tensor<Number> data, ortx::Tensor<Id> ids,
                          ortx::Output<Number> result) {
  reduce_sorted<Mean>(context, data, ids, result);
}
ORTX_INSTANTIATE_SegmentMean;

template <typename Number, typename Id>
void kernels::SegmentMax(ortx::Context& context, ortx::Tensor<Number> data, ortx::Tensor<Id> ids,
                         ortx::Output<Number> result) {
  reduce_sorted<Extreme<true>>(context, data, ids, result);
}
ORTX_INSTANTIATE_SegmentMax;

template <typename Number, typename Id>
void kernels::SegmentMin(ortx::Context& context, ortx::Tensor<Number> data, ortx::Tensor<Id> ids,
                         ortx::Output<Number> result) {
  reduce_sorted<Extreme<false>>(context, data, ids, result);
}
ORTX_INSTANTIATE_SegmentMin;

template <typename Number, typename Id, typename Count>
void kernels::UnsortedSegmentSum(ortx::Context& context, ortx::Tensor<Number> data,
                                 ortx::Tensor<Id> ids, ortx::Tensor<Count> num_segments,
                                 ortx::Output<Number> result) {
  if (num_segments.rank() > 1 || num_segments.size() != 1 || num_segments[0] < 0) {
    ortx::fail("num_segments must be one value that is not negative");
  }
  sum_unsorted(context, data, ids, num_segments[0], result);
}
ORTX_INSTANTIATE_UnsortedSegmentSum;
