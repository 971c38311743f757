// Outputs whose strings already exist elsewhere in memory.
#pragma once

#include <algorithm>
#include <string_view>

#include "pieces.h"
#include "text_buffer.h"

namespace strings {

// Sets element i of `writer` to view_of(i). The views are at most `longest` bytes on average.
template <typename ViewOf>
void copy_views(const ortx::Context& context, const ortx::StringWriter& writer, size_t count,
                size_t longest, const ViewOf& view_of) {
  const TextLimit limit(context);
  if (!limit.allows(static_cast<double>(count) * longest)) {
    size_t bytes = 0;
    for (size_t i = 0; i < count; ++i) limit.check(bytes += view_of(i).size());
  }
  constexpr size_t kUsualSize = 64;
  context.parallel_for(count, grain_for(count, count * std::min(longest, kUsualSize)),
                       [&](size_t begin, size_t end) {
                         for (size_t i = begin; i < end; ++i) writer.set(i, view_of(i));
                       });
}

}  // namespace strings
