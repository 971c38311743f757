// Finding added tokens, which are taken out of a text before anything else sees it.
#pragma once

#include <bitset>
#include <vector>

#include "description.h"
#include "trie.h"

namespace text {

class AddedTokens {
 public:
  struct Part {
    Range range;
    uint32_t id;  // kNoToken for text between tokens.
  };

  // With `special_as_text`, special tokens are found but left in the text.
  AddedTokens(std::vector<AddedToken> tokens, bool special_as_text);

  // A quick test that takes any bytes, followed by padding.
  bool may_be_in(std::string_view text) const {
    return !tokens_.empty() && next_candidate(text, 0) < text.size();
  }

  // `text` is UTF-8, followed by padding. No part is empty.
  std::vector<Part> split(std::string_view text) const;

 private:
  size_t next_candidate(std::string_view text, size_t from) const;

  std::vector<AddedToken> tokens_;
  bool special_as_text_;
  Trie trie_;
  std::string first_bytes_;
  std::bitset<256 * 256> first_pairs_;
};

}  // namespace text
