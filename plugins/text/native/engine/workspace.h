// One thread's memory for encoding, reused so that nothing is allocated per word.
#pragma once

#include "aligned_text.h"
#include "model.h"
#include "pattern.h"

namespace text {

struct Workspace {
  Buffer<Range> first_origins;
  TextPair normalized, pre_tokenized;
  std::string unicode_text;
  std::vector<uint32_t> unicode_sources;
  Buffer<Range> matches, words, next_words;
  Matchers matchers;
  AlignedText spelled_word;
  ModelScratch model;
};

}  // namespace text
