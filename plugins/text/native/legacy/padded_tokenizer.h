// What the BPE family and HfJsonTokenizer do once they are loaded.
#pragma once

#include "token_rows.h"

namespace legacy {

struct PaddedOutputs {
  ortx::Output<int64_t> ids, attention_mask, offsets;
};

class PaddedTokenizer {
 public:
  struct Setup {
    text::Description description;
    int64_t pad_id = 0;
    int64_t length = -1;                  // Of every row, if it is positive.
    uint32_t banned_id = text::kNoToken;  // The template does not add it.
  };

  explicit PaddedTokenizer(Setup setup);

  const text::Description& description() const { return encoder_.description(); }

  // The outputs have the axes `rows`, and then one for the tokens.
  void encode(const ortx::Context& context, ortx::Tensor<ortx::String> texts, ortx::Shape rows,
              bool add_special_tokens, const PaddedOutputs& outputs) const;

 private:
  text::Encoder encoder_;
  text::RowTemplate with_special_tokens_, plain_;
  int64_t pad_id_, length_;
};

}  // namespace legacy
