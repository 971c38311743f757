// Where a raw text can be cut into chunks that encode alone just as they do together.
//
// Chunks are about a word long, so the cache answers for most without normalising or splitting
// them.
#pragma once

#include <string_view>
#include <vector>

#include "description.h"

namespace text {

struct CutRules {
  // The cuts below hold unless a chunk turns out, at some stage of normalising, to end like this.
  bool may_cut_after(std::string_view chunk) const { return !checks_endings || ends_firmly(chunk); }
  bool ends_firmly(std::string_view chunk) const;
  // Nor may the finished chunk end in a character that the model joins to a following space.
  bool model_cuts_after(std::string_view chunk) const;

  bool at_spaces = false;       // Before a space that follows anything above U+0020.
  bool at_punctuation = false;  // After an ASCII letter or digit, before \n or ASCII other than '.
  bool start_matters = false;   // A chunk encodes differently if nothing is before it.

  bool checks_endings = false;
  char32_t mark = ' ';  // What spaces turn into.
  std::vector<char32_t> joined_to_mark;
};

// `normalized_tokens` are the added tokens that are looked for inside chunks.
CutRules find_cut_rules(const Description& description,
                        const std::vector<AddedToken>& normalized_tokens);

}  // namespace text
