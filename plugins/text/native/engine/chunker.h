// Cutting texts into the chunks that CutRules allows, and fetching their part of the cache.
//
// Finding a chunk takes two reads from memory, one after the other. To hide both, the chunks come
// in batches, and each batch is cut while the one before is still to be encoded.
#pragma once

#include "cut_rules.h"
#include "word_cache.h"

namespace text {

struct Chunk {
  uint32_t size, hash;
};

class Chunker {
 public:
  Chunker(const CutRules& rules, const WordCache::Reader& cache)
      : at_punctuation_(rules.at_punctuation), cache_(cache) {}

  // The text that will probably follow the next one.
  void expect(std::string_view text) { expected_ = text; }

  // The first chunks of `rest`, which is not empty. They last until the next call.
  std::pair<const Chunk*, const Chunk*> next(std::string_view rest);

 private:
  // Enough for the cache's lines to arrive together, and few enough to stay in the nearest cache.
  static constexpr size_t kChunksAtOnce = 64;

  struct Batch {
    std::string_view text, rest;  // From its start on, and from its end on.
    const Chunk* end;
    Chunk chunks[kChunksAtOnce + 64 + 1];
  };

  void cut(std::string_view text, Batch& batch) const;

  const bool at_punctuation_;
  const WordCache::Reader cache_;
  std::string_view expected_;
  Batch batches_[2];
  int ahead_ = 0;
};

}  // namespace text
