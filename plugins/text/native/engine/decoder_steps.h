// The decoders of tokenizers.
#pragma once

#include "decoder.h"

namespace text {

// A step first rewrites each token by itself, and may then regroup the list.
class DecoderStage {
 public:
  explicit DecoderStage(const DecoderStep& step) : step_(step), pattern_(step.pattern) {}

  bool regroups() const;
  bool joins_all() const;

  // The result is valid until the next call; `token` may be the last call's.
  std::string_view rewrite(std::string_view token, bool is_first, bool is_last,
                           DecoderScratch& scratch) const;

  // These two work on scratch.tokens.
  void rewrite_all(DecoderScratch& scratch) const;
  void regroup(DecoderScratch& scratch) const;

 private:
  void collapse(DecoderScratch& scratch) const;

  DecoderStep step_;
  Pattern pattern_;
};

}  // namespace text
