// The stages that a text goes through: normalise, split into words, run the model on each.
#pragma once

#include "added_tokens.h"
#include "cut_rules.h"
#include "normalizer.h"
#include "pre_tokenizer.h"
#include "sentencepiece_normalizer.h"
#include "word_cache.h"

namespace text {

// What comes before a piece of text. The values are also tags in the WordCache.
enum class Start : uint8_t {
  kText,     // Nothing.
  kSegment,  // An added token.
  kChunk,    // A cut.
};
inline constexpr uint8_t kWordTag = 3;

// Notes the spaces at the ends of a token's spelling.
void count_spaces(std::string_view spelling, Place& place);

class Pipeline {
 public:
  // Keeps a reference to the description.
  Pipeline(const Description& description, bool special_as_text);

  const CutRules& cuts() const { return cuts_; }
  const Model& model() const { return *model_; }
  bool takes_any_bytes() const { return sentencepiece_.has_value(); }
  // Whether a chunk's ids can depend on the chunks before it; see Certainty.
  bool is_ordered() const {
    return description_.model.kind == ModelDescription::kSentencePieceUnigram;
  }
  // Whether added tokens that are marked `normalized` are the pipeline's to find.
  bool normalizes() const { return !normalizer_.empty(); }

  // `text` is followed by padding. Places count characters, or bytes if takes_any_bytes(). Returns
  // whether the text may be cut after this. With a `cache`, words are looked up and stored there.
  bool encode(std::string_view text, Start start, Workspace& workspace, WordCache::Access* cache,
              Tokens& out) const;

  // For a SentencePiece model.
  void sample(std::string_view text, const Sampling& sampling, Workspace& workspace,
              Tokens& out) const;

 private:
  bool normalize_sentencepiece(TextView& text, Start start, bool aligned,
                               Workspace& workspace) const;
  void encode_normalized(TextView text, bool starts_text, Workspace& workspace,
                         WordCache::Access* cache, Tokens& out) const;
  void encode_cached(const TextView& word, Workspace& workspace, WordCache::Access& cache,
                     Tokens& out) const;
  void encode_word(TextView word, Workspace& workspace, Tokens& out) const;

  const Description& description_;
  std::optional<SentencePieceNormalizer> sentencepiece_;
  Normalizer normalizer_;
  std::optional<AddedTokens> normalized_tokens_;
  bool ends_in_byte_level_;  // That step is left to the model, which can mostly do without it.
  PreTokenizer pre_tokenizer_;
  bool needs_origins_at_start_;
  std::unique_ptr<Model> model_;
  bool caches_words_;
  bool trims_offsets_ = false;
  CutRules cuts_;
};

}  // namespace text
