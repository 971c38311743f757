// The stage that turns a word into ids.
#pragma once

#include <memory>
#include <random>
#include <string_view>

#include "bpe_merging.h"
#include "description.h"
#include "tokens.h"

namespace text {

// SentencePiece sums Unigram scores in a float over a whole text, so that a near-tie within a word
// falls by how the sum so far happens to round. A word's Certainty says when it can't.
struct Certainty {
  static constexpr uint8_t kAlways = 63;

  bool holds_after(uint64_t spent) const { return (spent + cost) >> limit_log2 == 0; }

  uint32_t cost = 0;             // No less than what the word adds to the size of the sum.
  uint8_t limit_log2 = kAlways;  // The ids hold while the costs so far stay below 2 to this.
};

struct UnigramCell {
  double score, runner_up;  // Of the paths that end here.
  uint32_t id, from;
};

// One thread's memory, reused from word to word.
struct ModelScratch {
  Buffer<Symbol> symbols;
  MergeScratch merging;
  Buffer<uint32_t> codes, positions;
  Buffer<UnigramCell> cells;
  std::string spelling;

  // SentencePiece Unigram only: the sum before the word, and then after it.
  float running_score = 0;
  Certainty certainty;
};

struct Sampling {
  int64_t nbest_size;  // Negative for all segmentations.
  float alpha;
  std::mt19937_64& random;
};

// A model keeps a reference to its description.
class Model {
 public:
  virtual ~Model() = default;

  // `word` is UTF-8 and not empty. Places are bytes of the word.
  virtual void encode(std::string_view word, ModelScratch& scratch, Tokens& out) const = 0;

  // As encode() of the word spelt in the byte alphabet, without spelling it. Padding must follow.
  // False if it can't.
  virtual bool encode_bytes(std::string_view, ModelScratch&, Tokens&) const { return false; }

  virtual void sample(std::string_view, const Sampling&, ModelScratch&, Tokens&) const {
    ortx::fail("only Unigram and BPE models can sample; set nbest_size to 0");
  }

  // Adds to a running score what encoding did when it gave `ids`. False if they don't tell.
  virtual bool replay(const uint32_t* /*ids*/, size_t /*count*/, float& /*score*/) const {
    return true;
  }
};

std::unique_ptr<Model> make_bpe(const ModelDescription& description, bool byte_level);
std::unique_ptr<Model> make_wordpiece(const ModelDescription& description);
std::unique_ptr<Model> make_word_level(const ModelDescription& description);
std::unique_ptr<Model> make_unigram(const ModelDescription& description);
std::unique_ptr<Model> make_sentencepiece_unigram(const ModelDescription& description);
std::unique_ptr<Model> make_sentencepiece_bpe(const ModelDescription& description);

}  // namespace text
