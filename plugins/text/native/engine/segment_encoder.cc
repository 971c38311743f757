#include "segment_encoder.h"

#include "chunking.h"
#include "unicode/ascii.h"

namespace text {
namespace {

// Enough for the cache's lines to arrive together, and few enough to stay in the nearest cache.
constexpr size_t kChunksAtOnce = 64;
constexpr size_t kMostChunks = kChunksAtOnce + 64 + 1;
constexpr uint8_t kPlacesTag = 4;

}  // namespace

void check_utf8(std::string_view text) {
  if (!ortx::utf8::is_valid(text.substr(ortx::unicode::ascii_prefix(text)))) {
    ortx::fail("a text is not valid UTF-8; decode it from its real encoding first");
  }
}

void SegmentEncoder::run(size_t enough) {
  if (!pipeline_.cuts().at_spaces) {
    encode_alone(range(0, text_.size()), 0, true);
    return;
  }
  Chunk chunks[kMostChunks];
  for (size_t begin = 0, scanned = 1; begin < text_.size();) {
    if (out_.size() >= enough) {
      if (!pipeline_.takes_any_bytes()) check_utf8(text_.substr(begin));
      return;
    }
    if (!resolve(chunks, chunks + gather(begin, scanned, chunks))) return;
  }
}

// Makes the next chunks, and starts fetching their entries.
size_t SegmentEncoder::gather(size_t& next_begin, size_t& next_scanned, Chunk* chunks) const {
  const CutRules& cuts = pipeline_.cuts();
  const char* const text = text_.data();
  const size_t size = text_.size();
  size_t begin = next_begin, scanned = next_scanned;
  const auto tag_of = [&](Start start) {
    return static_cast<uint8_t>(static_cast<uint8_t>(start) | (out_.with_places ? kPlacesTag : 0));
  };
  const uint8_t later_tag = tag_of(Start::kChunk);
  uint8_t tag = cuts.start_matters ? tag_of(start_at(begin)) : later_tag;
  Chunk* chunk = chunks;
  const auto cut_at = [&](size_t end) {
    const WordCache::Key key(text + begin, end - begin, std::exchange(tag, later_tag));
    *chunk = {key, cache_.home(key), range(begin, end)};
    __builtin_prefetch(chunk++->home);
    begin = end;
  };
  for (; scanned <= size && chunk < chunks + kChunksAtOnce; scanned += 64) {
    uint64_t found = find_cuts(text + scanned, cuts.at_punctuation);
    if (const size_t left = size - scanned; left < 64) {
      found = (found & ((uint64_t{1} << left) - 1)) | uint64_t{1} << left;
    }
    for (; found; found &= found - 1) cut_at(scanned + __builtin_ctzll(found));
  }
  next_begin = begin;
  next_scanned = scanned;
  return chunk - chunks;
}

// Returns false if it went on to the end of the segment.
bool SegmentEncoder::resolve(const Chunk* chunk, const Chunk* const end) {
  while (chunk < end) {
    if (!out_.with_places) {
      uint32_t* ids = out_.ids.room((end - chunk) * WordCache::kInlineValues);
      uint64_t spent = spent_;
      for (; chunk < end; ++chunk) {
        const WordCache::Entry& entry = *chunk->home;
        if (!entry.holds(chunk->key) || entry.count > WordCache::kInlineValues ||
            !entry.certainty().holds_after(spent)) {
          break;
        }
        spent += entry.cost;
        std::memcpy(ids, entry.values, sizeof entry.values);
        ids += entry.count;
      }
      out_.ids.end_at(ids);
      spent_ = spent;
      if (chunk == end) break;
    }
    if (!resolve_slowly(*chunk++)) return false;
  }
  return true;
}

bool SegmentEncoder::resolve_slowly(const Chunk& chunk) {
  const size_t first = out_.size();
  const WordCache::Entry* entry = cache_.find(chunk.key, chunk.home);
  Certainty certainty = entry ? entry->certainty() : Certainty{};
  bool may_cut = true;
  if (!entry) {
    may_cut = encode_alone(chunk.range, 0, !chunk.key.is_storable());
    certainty = workspace_.model.certainty;
    // No cut follows a blank, so a chunk that ends in one is always the last.
    const bool ends_blank = static_cast<uint8_t>(text_[chunk.range.end - 1]) <= ' ';
    if (may_cut || ends_blank) store(chunk, first, certainty);
  } else {
    add_stored(*entry);
  }

  const Range part = may_cut ? chunk.range : range(chunk.range.begin, text_.size());
  if (part.end != chunk.range.end || !certainty.holds_after(spent_)) {
    out_.truncate(first);
    encode_in_order(part);
  }
  spent_ += certainty.cost;
  if (out_.with_places) finish_places(part, first);
  return may_cut;
}

// With places, each id is followed by its Place in four bytes.
void SegmentEncoder::add_stored(const WordCache::Entry& entry) {
  const uint32_t* values = cache_.values(entry);
  if (!out_.with_places) return out_.ids.append(values, entry.count);
  for (size_t i = 0; i < entry.count; i += 2) {
    const uint32_t place = values[i + 1];
    out_.ids.push(values[i]);
    out_.places.push({{place & 0xFF, place >> 8 & 0xFF}, place >> 16 & 0xFF, place >> 24});
  }
}

void SegmentEncoder::store(const Chunk& chunk, size_t first, Certainty certainty) {
  if (!chunk.key.is_storable()) return;
  const uint32_t* values = out_.ids.begin() + first;
  size_t count = out_.size() - first;
  if (out_.with_places) {
    Buffer<uint32_t>& packed = workspace_.model.codes;
    packed.clear();
    for (size_t i = first; i < out_.size(); ++i) {
      const auto [range, leading, trailing] = out_.places[i];
      if ((range.begin | range.end | leading | trailing) > 0xFF) return;
      packed.push(out_.ids[i]);
      packed.push(range.begin | range.end << 8 | leading << 16 | trailing << 24);
    }
    values = packed.begin();
    count = packed.size();
  }
  cache_.store(chunk.key, chunk.home, values, count, certainty);
}

bool SegmentEncoder::encode_alone(Range part, float score, bool caches_words) {
  if (!pipeline_.takes_any_bytes()) check_utf8(slice(text_, part));
  workspace_.model.running_score = score;
  workspace_.model.certainty = {};
  return pipeline_.encode(slice(text_, part), start_at(part.begin), workspace_,
                          caches_words ? &cache_ : nullptr, out_);
}

// First works out the running score up to the part, from the ids if they tell, else from the text.
void SegmentEncoder::encode_in_order(Range part) {
  const size_t count = out_.size();
  float score = settled_.score;
  if (!pipeline_.model().replay(out_.ids.begin() + settled_.token_count,
                                count - settled_.token_count, score)) {
    encode_alone(range(settled_.position, part.begin), score, false);
    score = workspace_.model.running_score;
    out_.truncate(count);
  }
  encode_alone(part, score, true);
  settled_ = {part.end, out_.size(), workspace_.model.running_score};
}

void SegmentEncoder::finish_places(Range part, size_t first) {
  for (size_t i = first; i < out_.size(); ++i) {
    out_.places[i].range.begin += place_;
    out_.places[i].range.end += place_;
  }
  const std::string_view text = slice(text_, part);
  place_ +=
      static_cast<uint32_t>(pipeline_.takes_any_bytes() ? text.size() : count_characters(text));
}

}  // namespace text
