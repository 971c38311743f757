// The Precompiled normaliser of tokenizers, which applies a SentencePiece character map its own
// way: the shortest rule replaces a whole grapheme cluster of under six bytes.
#pragma once

#include "aligned_text.h"
#include "character_map.h"

namespace text {

struct PrecompiledResult {
  bool changed;
  bool slipped;  // All later origins are off, as in tokenizers when the first character is dropped.
};

PrecompiledResult apply_precompiled(const CharacterMap& map, const TextView& text,
                                    AlignedText& out);

// Whether every space stays, whatever is around it.
bool precompiled_keeps_spaces(const CharacterMap& map);

}  // namespace text
