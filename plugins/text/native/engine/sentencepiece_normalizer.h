// SentencePiece's normaliser: its character map, and its treatment of spaces.
#pragma once

#include <array>

#include "aligned_text.h"
#include "character_map.h"
#include "description.h"
#include "trie.h"

namespace text {

class SentencePieceNormalizer {
 public:
  explicit SentencePieceNormalizer(const SentencePieceRules& rules);

  // Takes any bytes, followed by padding; origins are byte offsets. With `continues`, the text goes
  // on from one that did not end in a space. Returns false if spaces were dropped from the end.
  bool normalize(std::string_view text, bool continues, AlignedText& out) const;

  // Whether every space is read by itself, whatever is around it.
  bool keeps_spaces() const;

 private:
  struct Unit {
    size_t size;
    std::string_view replacement;
    bool is_same;
  };

  Unit next_unit(std::string_view rest) const;
  size_t user_symbol_size(std::string_view rest) const;

  const SentencePieceRules& rules_;
  CharacterMap map_;
  Trie user_symbols_;
  std::array<bool, 256> starts_user_symbol_ = {};
  std::string_view space_;
};

}  // namespace text
