// Texts or pairs, encoded and truncated, and writing them with their special tokens into tensors.
#pragma once

#include "encoded_texts.h"
#include "engine/row_template.h"

namespace text {

struct Truncation {
  enum Strategy { kLongestFirst, kOnlyFirst, kOnlySecond };

  size_t max_length = SIZE_MAX;  // Counts the special tokens, which always stay.
  Strategy strategy = kLongestFirst;
  bool from_left = false;
};

struct Padding {
  int64_t id = 0;
  bool on_left = false;
};

// Null for what is not wanted. `offsets` takes two values for each token.
struct RowOutputs {
  int64_t* ids = nullptr;
  int64_t* attention_mask = nullptr;
  int64_t* type_ids = nullptr;
  int64_t* offsets = nullptr;
};

class TokenRows {
 public:
  using Texts = ortx::Tensor<ortx::String>;

  // `layout` is for pairs exactly if there is a `second`, which has as many texts as `first`.
  TokenRows(const ortx::Context& context, const Encoder& encoder, const RowTemplate& layout,
            Texts first, const std::optional<Texts>& second, const Truncation& truncation,
            bool with_offsets);

  size_t longest() const { return longest_; }
  size_t total() const { return splits_.back(); }
  const Buffer<int64_t>& splits() const { return splits_; }

  // `width` is at least longest().
  void write_padded(const RowOutputs& outputs, size_t width, Padding padding) const;
  void write_ragged(const RowOutputs& outputs) const;

 private:
  void write_row(size_t row, const RowOutputs& outputs, size_t at) const;

  const ortx::Context& context_;
  const RowTemplate& layout_;
  EncodedTexts texts_[2];
  Buffer<int64_t> splits_;
  size_t longest_ = 0;
};

}  // namespace text
