#include "chunker.h"

namespace text {
namespace {

// A bit for each cut before one of the 64 bytes from `at` on. Also reads the byte before.
uint64_t find_cuts(const char* at, bool at_punctuation) {
  const auto is_alphanumeric = [](ByteVector bytes) {
    return ((bytes | 0x20) - 'a' < 26) | (bytes - '0' < 10);
  };
  uint64_t cuts = 0;
  for (int i = 0; i < 64; i += 16) {
    const ByteVector before = load_bytes(at + i - 1), after = load_bytes(at + i);
    ByteTruths found = (after == ' ') & (before > ' ');
    if (at_punctuation) {
      const ByteTruths is_visible = (after - '!' < 0x7F - '!') & (after != '\'');
      found |= is_alphanumeric(before) & ~is_alphanumeric(after) & (is_visible | (after == '\n'));
    }
    cuts |= uint64_t{bits_of(found)} << i;
  }
  return cuts;
}

}  // namespace

void Chunker::cut(std::string_view text, Batch& batch) const {
  batch.text = text;
  if (text.empty()) return;
  const WordCache::Reader cache = cache_;
  const char* begin = text.data();
  const char* const end = begin + text.size();
  Chunk* chunk = batch.chunks;
  for (const char* block = begin + 1; block <= end && chunk < batch.chunks + kChunksAtOnce;
       block += 64) {
    uint64_t cuts = find_cuts(block, at_punctuation_);
    if (end - block < 64) {
      const uint64_t last = uint64_t{1} << (end - block);
      cuts = (cuts & (last - 1)) | last;
    }
    for (; cuts; cuts &= cuts - 1) {
      const char* const cut = block + static_cast<uint32_t>(__builtin_ctzll(cuts));
      const uint32_t hash = WordCache::hash_of(begin, cut - begin);
      cache.prefetch_slot(hash);
      *chunk++ = {static_cast<uint32_t>(cut - begin), hash};
      begin = cut;
    }
  }
  batch.end = chunk;
  batch.rest = {begin, static_cast<size_t>(end - begin)};
}

std::pair<const Chunk*, const Chunk*> Chunker::next(std::string_view rest) {
  Batch& batch = batches_[ahead_];
  if (batch.text.data() != rest.data() || batch.text.size() != rest.size()) cut(rest, batch);
  const WordCache::Reader cache = cache_;
  for (const Chunk* chunk = batch.chunks; chunk < batch.end; ++chunk) {
    __builtin_prefetch(cache.guess(chunk->hash));
  }
  cut(batch.rest.empty() ? std::exchange(expected_, {}) : batch.rest, batches_[ahead_ ^= 1]);
  return {batch.chunks, batch.end};
}

}  // namespace text
