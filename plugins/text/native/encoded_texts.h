// Encoding all the texts of a tensor on ONNX Runtime's pool.
#pragma once

#include <ortx/kernel.h>

#include <functional>
#include <vector>

#include "engine/encoder.h"

namespace text {

// One text's tokens. `places` is null unless they were asked for.
struct TokenSpan {
  const uint32_t* ids = nullptr;
  const Place* places = nullptr;
  size_t size = 0;
};

class EncodedTexts {
 public:
  // Appends one text's tokens.
  using Encode = std::function<void(Encoder::Session&, std::string_view, Tokens&)>;

  EncodedTexts() = default;
  EncodedTexts(const ortx::Context& context, const Encoder& encoder,
               ortx::Tensor<ortx::String> texts, bool with_places, const Encode& encode);

  size_t size() const { return spans_.size(); }
  TokenSpan& operator[](size_t row) { return spans_[row]; }
  const TokenSpan& operator[](size_t row) const { return spans_[row]; }

 private:
  std::vector<Tokens> by_task_;
  Buffer<TokenSpan> spans_;
};

// For a parallel_for over rows that only copies `values` in all.
inline size_t copying_grain(size_t rows, size_t values) {
  constexpr size_t kValuesPerPiece = 16384;
  return rows * kValuesPerPiece / (values + 1) + 1;
}

}  // namespace text
