// A tokenizer as plain data. Loaders fill one in; an Encoder or a Decoder is made from it.
// All its strings must be UTF-8.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vocabulary.h"

namespace text {

struct PatternDescription {
  enum Kind {
    kLiteral,
    kRegex,     // In Oniguruma's syntax.
    kProperty,  // Any one character that has a unicode_tables::Property of `properties`.
    kWords,     // \w+|[^\w\s]+
  };
  Kind kind = kLiteral;
  std::string text = {};
  uint16_t properties = 0;
};

struct SentencePieceRules {
  bool add_dummy_prefix = true;
  bool remove_extra_whitespace = true;
  bool escape_whitespace = true;
  bool whitespace_as_suffix = false;
  std::string character_map = {};
  std::vector<std::string> user_symbols = {};
};

struct SentencePieceExtras {
  uint32_t bos_id = kNoToken, eos_id = kNoToken;
  std::string unknown_surface = " \xE2\x81\x87 ";
  SentencePieceRules denormalizer;  // Applies if it has a character map.
};

struct NormalizerStep {
  enum Kind {
    // These treat each character, with its combining marks, by itself.
    kNfc,
    kNfd,
    kNfkc,
    kNfkd,
    kLowercase,
    kStripMarks,
    kBertCleanText,
    kBertPadChinese,
    kBertStripMarks,
    kNmt,
    // These don't.
    kByteLevel,
    kStripLeft,
    kStripRight,
    kPrepend,      // `text`
    kReplace,      // `pattern` with `text`
    kPrecompiled,  // `text` is the character map, and the one string that is not UTF-8.
  };
  Kind kind;
  std::string text = {};
  PatternDescription pattern = {};

  bool is_characterwise() const { return kind <= kNmt; }
};

enum class SplitBehavior { kRemoved, kIsolated, kMergedWithPrevious, kMergedWithNext, kContiguous };
enum class PrependScheme { kAlways, kFirst, kNever };

struct PreTokenizerStep {
  enum Kind {
    kSplit,        // At `pattern`, by `behavior` and `invert`.
    kMarkSpaces,   // Spaces become pattern.text, which also starts each piece, by `prepend`.
    kByteLevel,    // Bytes become GPT-2's alphabet.
    kFixedLength,  // `length` characters a piece.
    kScripts,
  };
  Kind kind;
  PatternDescription pattern = {};
  SplitBehavior behavior = SplitBehavior::kIsolated;
  bool invert = false;
  PrependScheme prepend = PrependScheme::kNever;
  size_t length = 0;
};

// Numbered as in a SentencePiece model.
enum class PieceType : uint8_t { kNormal = 1, kUnknown, kControl, kUserDefined, kUnused, kByte };

struct ModelDescription {
  enum Kind {
    kBpe,
    kWordPiece,
    kWordLevel,
    kUnigram,
    kSentencePieceUnigram,
    kSentencePieceBpe,
    kSentencePieceWords,
    kSentencePieceCharacters,
  };
  struct Merge {
    uint32_t left, right, merged;
  };

  // Call it best first, once the vocabulary and the continuing prefix are set.
  void add_merge(std::string_view left, std::string_view right);
  // False, adding nothing, unless the line is two tokens and one space.
  bool add_merge_line(std::string_view line);

  Kind kind = kBpe;
  Vocabulary vocabulary;
  // A name that the vocabulary lacks is an error only once a text needs it.
  std::optional<std::string> unknown_token;  // BPE, WordPiece and WordLevel.
  uint32_t unknown_id = kNoToken;            // The other kinds.
  bool byte_fallback = false;

  std::vector<Merge> merges;
  std::string continuing_prefix;  // BPE and WordPiece.
  std::string word_suffix;
  bool fuse_unknown = false;
  bool ignore_merges = false;
  size_t max_word_characters = 100;  // WordPiece.

  std::vector<double> scores;  // By id.
  std::vector<PieceType> piece_types;
};

struct AddedToken {
  std::string content;
  uint32_t id = kNoToken;
  bool special = false;
  bool normalized = false;  // Looked for after normalising, not before.
  bool single_word = false;
  bool strip_left = false;
  bool strip_right = false;
};

struct TemplateItem {
  enum Kind { kFirst, kSecond, kSpecial };
  Kind kind;
  uint32_t type_id = 0;
  std::vector<uint32_t> ids = {};
};

struct PostProcessorStep {
  enum Kind {
    kTemplate,     // `single` or `pair`
    kBert,         // `cls` and `sep`
    kRoberta,      // `cls` and `sep`
    kTrimOffsets,  // Leaves spaces out, but for the first if `keep_prefix_space`.
  };
  Kind kind;
  uint32_t cls = 0, sep = 0;
  bool keep_prefix_space = false;
  std::vector<TemplateItem> single = {}, pair = {};
};

struct DecoderStep {
  enum Kind {
    kJoinWithSpaces,
    kByteLevel,
    kByteFallback,
    kFuse,
    kReplace,    // `pattern` with `text`
    kStrip,      // Up to `start` and `stop` copies of `text`.
    kMetaspace,  // `text` is the mark; `flag` drops it from the first token.
    kWordPiece,  // `text` is the prefix; `flag` cleans up.
    kBpeSuffix,  // `text`
    kCtc,        // `text` is the blank and pattern.text the word delimiter; `flag` cleans up.
  };
  Kind kind;
  std::string text = {};
  PatternDescription pattern = {};
  bool flag = false;
  size_t start = 0, stop = 0;
};

struct Description {
  // Components of tokenizers that are several steps here.
  void add_bert_normalizer(bool clean_text, bool pad_chinese, bool strip_accents, bool lowercase);
  void add_bert_pre_tokenizer();
  void add_byte_level_pre_tokenizer(bool add_prefix_space, bool use_regex);
  void add_metaspace_pre_tokenizer(const std::string& mark, PrependScheme prepend, bool split);
  void add_split(PatternDescription pattern, SplitBehavior behavior, bool invert = false);

  // Replaces the post-processors by one that puts these ids, unless kNoToken, around each text.
  void set_ends(uint32_t bos, uint32_t eos);

  // Appends tokens, giving each that has no id the one that tokenizers would: the vocabulary's, or
  // the next free one. Call it once the vocabulary is complete.
  void add_tokens(const std::vector<AddedToken>& tokens);

  std::vector<AddedToken> added_tokens;
  // If set, this is the only normaliser, and any bytes are accepted as text.
  std::optional<SentencePieceRules> sentencepiece_rules;
  SentencePieceExtras sentencepiece;
  std::vector<NormalizerStep> normalizers;
  std::vector<PreTokenizerStep> pre_tokenizers;
  ModelDescription model;
  std::vector<PostProcessorStep> post_processors;
  std::vector<DecoderStep> decoders;
};

}  // namespace text
