// StringConcat and StringJoin.
#include <vector>

#include "operators.h"
#include "pieces.h"
#include "text_buffer.h"

using namespace strings;

void kernels::StringConcat(ortx::Context& context, Text left, Text right,
                           ortx::Output<ortx::String> result) {
  if (left.shape() != right.shape()) {
    ortx::fail("the shapes ", left.shape(), " and ", right.shape(),
               " differ; Expand the inputs to one shape first");
  }
  const size_t bytes = left.bytes().size() + right.bytes().size();
  TextLimit(context).check(bytes);
  const ortx::StringWriter writer = result.allocate(left.shape());
  context.parallel_for(left.size(), grain_for(left.size(), bytes), [&](size_t begin, size_t end) {
    TextBuffer joined(context);
    for (size_t i = begin; i < end; ++i) {
      joined.clear();
      joined.append(left[i]);
      joined.append(right[i]);
      writer.set(i, joined.view());
    }
  });
}

void kernels::StringJoin(ortx::Context& context, Text text, std::string_view separator,
                         int64_t axis, ortx::Output<ortx::String> result) {
  const auto rank = static_cast<int64_t>(text.rank());
  if (rank == 0) return result.allocate({1}).set(0, text[0]);
  if (axis < -rank || axis >= rank) {
    ortx::fail("axis is ", axis, ", but text has rank ", rank, "; use ", -rank, " to ", rank - 1);
  }
  if (axis < 0) axis += rank;

  std::vector<int64_t> shape = text.shape().to_vector();
  shape.erase(shape.begin() + axis);
  if (shape.empty()) shape.push_back(1);
  const ortx::StringWriter writer = result.allocate(shape);
  if (text.size() == 0) return;

  const size_t length = text.dim(axis), count = text.size() / length;
  size_t stride = 1;
  for (int64_t later = axis + 1; later < rank; ++later) stride *= text.dim(later);
  const double bytes = text.bytes().size() + 1.0 * separator.size() * (text.size() - count);
  TextLimit(context).check(bytes);
  context.parallel_for(count, grain_for(count, bytes), [&](size_t begin, size_t end) {
    TextBuffer joined(context);
    for (size_t i = begin; i < end; ++i) {
      const size_t first = i / stride * stride * length + i % stride;
      joined.clear();
      joined.append(text[first]);
      for (size_t k = 1; k < length; ++k) {
        joined.append(separator);
        joined.append(text[first + k * stride]);
      }
      writer.set(i, joined.view());
    }
  });
}
