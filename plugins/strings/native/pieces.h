// Dividing the strings of a tensor among ONNX Runtime's threads.
#pragma once

#include <ortx/kernel.h>

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace strings {

using Text = ortx::Tensor<ortx::String>;

// How many of `count` strings, `bytes` in all, make a piece that is worth a thread's while.
inline size_t grain_for(size_t count, size_t bytes) {
  constexpr size_t kPieceBytes = 16384, kBytesPerString = 24;
  // The pool hands out pieces one by one, so past a point more of them only cost time.
  constexpr size_t kMostPieces = 256;
  const size_t pieces = std::min(kMostPieces, (bytes + count * kBytesPerString) / kPieceBytes);
  return count / std::max<size_t>(pieces, 1) + 1;
}

inline size_t grain_for(const Text& text) { return grain_for(text.size(), text.bytes().size()); }

// Calls body(begin, end) for ranges of elements, in parallel.
template <typename Body>
void for_each_piece(const ortx::Context& context, const Text& text, const Body& body) {
  context.parallel_for(text.size(), grain_for(text), body);
}

// Calls body(index, element), in parallel.
template <typename Body>
void for_each_string(const ortx::Context& context, const Text& text, const Body& body) {
  for_each_piece(context, text, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) body(i, text[i]);
  });
}

// The elements from `begin` to `end`, back to back.
inline std::string_view bytes_of(const Text& text, size_t begin, size_t end) {
  return {text.bytes().data() + text.offsets()[begin], text.offsets()[end] - text.offsets()[begin]};
}

inline void require_vector(const char* name, const ortx::AnyTensor& tensor) {
  if (tensor.rank() != 1) {
    ortx::fail(name, " has shape ", tensor.shape(), "; Reshape it to a vector first");
  }
}

}  // namespace strings
