// Unicode as Hugging Face's tokenizers 0.23 sees it, which is a different version in each of its
// components. Each table is expanded at its first use; keep the reference outside loops.
// tools/generate_unicode_tables.py writes the definitions.
#pragma once

#include <cstdint>

#include "unicode/casing.h"
#include "unicode/category.h"
#include "unicode/graphemes.h"
#include "unicode/normalization.h"

namespace unicode_tables {

enum Property : uint16_t {
  // \s in every pattern, and what Strip, WhitespaceSplit and BertPreTokenizer take for space.
  // BertNormalizer turns those that are not kBertControl into U+0020.
  kWhitespace = 1 << 0,
  kPunctuation = 1 << 1,    // Isolated by the Punctuation and Bert pre-tokenizers.
  kNumeric = 1 << 2,        // Isolated by Digits.
  kWord = 1 << 3,           // \w for the Whitespace pre-tokenizer and single_word added tokens.
  kBertControl = 1 << 4,    // Dropped by BertNormalizer's clean_text; includes NUL and U+FFFD.
  kBertChinese = 1 << 5,    // Set between spaces by BertNormalizer's handle_chinese_chars.
  kBertAccent = 1 << 6,     // Dropped, after NFD, by BertNormalizer's strip_accents.
  kCombiningMark = 1 << 7,  // Dropped by StripAccents.
};

// The script of U+0020 and of unassigned characters, which joins any other.
inline constexpr uint8_t kAnyScript = 0;

const ortx::unicode::Normalizer& normalizer();
const ortx::unicode::CaseMapper& lower();  // Character by character: no final sigma.
const ortx::unicode::CodePointMap<uint16_t>& properties();
// \p{..} in the patterns of Split, Replace and ByteLevel.
const ortx::unicode::CodePointMap<ortx::unicode::Category>& categories();
// Equal numbers for characters that UnicodeScripts keeps together.
const ortx::unicode::CodePointMap<uint8_t>& scripts();
// For the clusters that Precompiled looks up.
const ortx::unicode::CodePointMap<ortx::unicode::GraphemeClass>& grapheme_classes();

}  // namespace unicode_tables
