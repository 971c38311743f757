#include "segment_encoder.h"

#include "unicode/utf8_check.h"

namespace text {
namespace {

constexpr uint8_t kPlacesTag = 4;

}  // namespace

void check_utf8(std::string_view text) {
  if (!is_utf8(text)) {
    ortx::fail("a text is not valid UTF-8; decode it from its real encoding first");
  }
}

void SegmentEncoder::run(Chunker& chunker, size_t enough) {
  if (!pipeline_.cuts().at_spaces) {
    encode_alone(range(0, text_.size()), 0, true);
    return;
  }
  while (position_ < text_.size()) {
    if (out_.size() >= enough) {
      if (!pipeline_.takes_any_bytes()) check_utf8(text_.substr(position_));
      return;
    }
    const auto [begin, end] = chunker.next({text_.data() + position_, text_.size() - position_});
    for (const Chunk* chunk = begin; chunk < end; ++chunk) {
      if (!out_.with_places) {
        chunk = pipeline_.is_ordered() ? copy_hits<true>(chunk, end) : copy_hits<false>(chunk, end);
        if (chunk == end) break;
      }
      if (!resolve(*chunk)) return;
    }
  }
}

uint8_t SegmentEncoder::tag_at(size_t position) const {
  const Start start = pipeline_.cuts().start_matters ? start_at(position) : Start::kChunk;
  return static_cast<uint8_t>(static_cast<uint8_t>(start) | (out_.with_places ? kPlacesTag : 0));
}

// Returns the first chunk that needs more than a copy from its likeliest entry.
template <bool kIsOrdered>
[[gnu::noinline]] const Chunk* SegmentEncoder::copy_hits(const Chunk* chunk,
                                                         const Chunk* const end) {
  const WordCache::Reader cache = cache_;
  uint32_t* ids = out_.ids.room((end - chunk) * WordCache::kMostValues);
  const char* text = text_.data() + position_;
  uint64_t spent = spent_;
  for (uint8_t tag = tag_at(position_); chunk < end;
       ++chunk, tag = static_cast<uint8_t>(Start::kChunk)) {
    const WordCache::Key key(text, chunk->size, tag, chunk->hash);
    const WordCache::Entry& entry = *cache.guess(key.hash);
    if (!entry.holds(key) || (kIsOrdered && !entry.certainty().holds_after(spent))) break;
    if (kIsOrdered) spent += entry.cost;
    ids = entry.copy_values(key, ids);
    text += key.size;
  }
  out_.ids.end_at(ids);
  position_ = text - text_.data();
  spent_ = spent;
  return chunk;
}

// Returns false if it went on to the end of the segment.
bool SegmentEncoder::resolve(const Chunk& chunk) {
  const WordCache::Key key(text_.data() + position_, chunk.size, tag_at(position_), chunk.hash);
  Range part = range(position_, position_ + chunk.size);
  position_ = part.end;
  const size_t first = out_.size();
  Certainty certainty;
  bool may_cut = true;
  if (const WordCache::Entry* entry = cache_.find(key)) {
    certainty = entry->certainty();
    add_stored(key, *entry);
  } else {
    may_cut = encode_alone(part, 0, !key.is_storable());
    certainty = workspace_.model.certainty;
    // No cut follows a blank, so a chunk that ends in one is always the last.
    if (may_cut || static_cast<uint8_t>(text_[part.end - 1]) <= ' ') store(key, first, certainty);
  }

  if (!may_cut) part.end = static_cast<uint32_t>(text_.size());
  if (part.end != position_ || !certainty.holds_after(spent_)) {
    out_.truncate(first);
    encode_in_order(part);
  }
  spent_ += certainty.cost;
  if (out_.with_places) finish_places(part, first);
  return may_cut;
}

// With places, each id is followed by its Place in four bytes.
void SegmentEncoder::add_stored(const WordCache::Key& key, const WordCache::Entry& entry) {
  if (!out_.with_places) return out_.ids.end_at(entry.copy_values(key, out_.ids.room(entry.count)));
  uint32_t values[WordCache::kMostValues + WordCache::Entry::kOverrun];
  entry.copy_values(key, values);
  for (size_t i = 0; i < entry.count; i += 2) {
    const uint32_t place = values[i + 1];
    out_.ids.push(values[i]);
    out_.places.push({{place & 0xFF, place >> 8 & 0xFF}, place >> 16 & 0xFF, place >> 24});
  }
}

void SegmentEncoder::store(const WordCache::Key& key, size_t first, Certainty certainty) {
  if (!key.is_storable()) return;
  out_.ids.room(0);
  const uint32_t* values = out_.ids.begin() + first;
  size_t count = out_.size() - first;
  if (out_.with_places) {
    Buffer<uint32_t>& packed = workspace_.model.codes;
    packed.reset(0);
    for (size_t i = first; i < out_.size(); ++i) {
      const auto [range, leading, trailing] = out_.places[i];
      if ((range.begin | range.end | leading | trailing) > 0xFF) return;
      packed.push(out_.ids[i]);
      packed.push(range.begin | range.end << 8 | leading << 16 | trailing << 24);
    }
    values = packed.begin();
    count = packed.size();
  }
  cache_.store(key, values, count, certainty);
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
