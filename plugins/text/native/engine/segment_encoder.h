// Encoding a stretch of text between added tokens, chunk by chunk through the cache.
#pragma once

#include "chunker.h"
#include "pipeline.h"

namespace text {

class SegmentEncoder {
 public:
  SegmentEncoder(const Pipeline& pipeline, Workspace& workspace, WordCache::Access& cache,
                 std::string_view text, Start start, Tokens& out)
      : pipeline_(pipeline),
        workspace_(workspace),
        cache_(cache),
        text_(text),
        start_(start),
        out_(out),
        settled_{0, out.size(), 0} {}

  // May stop early once `out` holds `enough` tokens. Places count from the segment's start.
  void run(Chunker& chunker, size_t enough);

 private:
  // A point up to which SentencePiece's running score is known exactly.
  struct Settled {
    size_t position, token_count;
    float score;
  };

  Start start_at(size_t position) const { return position == 0 ? start_ : Start::kChunk; }
  uint8_t tag_at(size_t position) const;
  template <bool kIsOrdered>
  const Chunk* copy_hits(const Chunk* chunk, const Chunk* end);
  bool resolve(const Chunk& chunk);
  void add_stored(const WordCache::Key& key, const WordCache::Entry& entry);
  void store(const WordCache::Key& key, size_t first, Certainty certainty);
  bool encode_alone(Range part, float score, bool caches_words);
  void encode_in_order(Range part);
  void finish_places(Range part, size_t first);

  const Pipeline& pipeline_;
  Workspace& workspace_;
  WordCache::Access& cache_;
  const std::string_view text_;
  const Start start_;
  Tokens& out_;
  size_t position_ = 0;  // Of the next chunk.
  uint64_t spent_ = 0;   // See Certainty.
  Settled settled_;
  uint32_t place_ = 0;  // Of the next chunk, as Places count.
};

// Refuses a text that is not UTF-8.
void check_utf8(std::string_view text);

}  // namespace text
