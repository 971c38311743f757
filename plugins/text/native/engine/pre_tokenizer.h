// The pre-tokenizers of tokenizers, in sequence: from a text to its words.
#pragma once

#include <vector>

#include "workspace.h"

namespace text {

// Whether the steps from here on begin as BertPreTokenizer does.
bool starts_like_bert(const PreTokenizerStep* step, const PreTokenizerStep* end);

class PreTokenizer {
 public:
  // Keeps references to the steps.
  PreTokenizer(const PreTokenizerStep* begin, const PreTokenizerStep* end);

  // Whether the words depend on which of them has its origin at the very start.
  bool needs_origins_at_start() const;

  // Leaves the words in workspace.words, as ranges of `text`, which may get rewritten.
  void split(TextView& text, bool starts_text, Workspace& workspace) const;

 private:
  struct Stage {
    const PreTokenizerStep& step;
    Pattern pattern;
    bool is_bert = false;  // This step and the next, in one pass.
  };

  std::vector<Stage> stages_;
};

}  // namespace text
