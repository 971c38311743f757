// StringEqual and MaskedFill.
#include <vector>

#include "broadcasting.h"
#include "operators.h"
#include "pieces.h"

using namespace strings;

void kernels::StringEqual(ortx::Context& context, Text left, Text right,
                          ortx::Output<bool> result) {
  const ortx::Broadcast broadcast(left.shape(), right.shape());
  bool* equal = result.allocate(broadcast.shape());
  context.parallel_for(broadcast.size(), /*grain=*/4096, [&](size_t begin, size_t end) {
    broadcast.for_each(begin, end, [&](size_t i, ortx::Broadcast::Indices from) {
      equal[i] = left[from.left] == right[from.right];
    });
  });
}

void kernels::MaskedFill(ortx::Context& context, Text text, ortx::Tensor<bool> mask,
                         ortx::Output<ortx::String> result) {
  if (text.rank() > 1 || text.shape() != mask.shape()) {
    ortx::fail("text has shape ", text.shape(), " and mask ", mask.shape(),
               "; pass two vectors of one length");
  }
  // Read as bytes, since a model's bool may hold any value.
  const auto* flags = reinterpret_cast<const uint8_t*>(mask.data());
  std::vector<size_t> kept(text.size());
  size_t count = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    kept[count] = i;
    count += flags[i] != 0;
  }
  const ortx::StringWriter writer = result.allocate({static_cast<int64_t>(count)});
  context.parallel_for(count, grain_for(text), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) writer.set(i, text[kept[i]]);
  });
}
