#include "pipeline.h"

namespace text {
namespace {

std::unique_ptr<Model> make_model(const ModelDescription& description, bool byte_level) {
  switch (description.kind) {
    case ModelDescription::kBpe:
      return make_bpe(description, byte_level);
    case ModelDescription::kWordPiece:
      return make_wordpiece(description);
    case ModelDescription::kWordLevel:
      return make_word_level(description);
    case ModelDescription::kUnigram:
      return make_unigram(description);
    case ModelDescription::kSentencePieceUnigram:
      return make_sentencepiece_unigram(description);
    default:
      return make_sentencepiece_bpe(description);
  }
}

const Range* number_characters(std::string_view text, Buffer<Range>& origins) {
  Range* origin = origins.reset(text.size());
  uint32_t count = 0;
  for (char byte : text) {
    count += !ortx::utf8::is_continuation(byte);
    *origin++ = {count - 1, count};
  }
  return origins.begin();
}

// From bytes of a word to the original. BPE's places can lie past the word's end.
Range origin_of(const TextView& word, Range bytes) {
  if (bytes.end > word.bytes.size())
    return {word.origins[0].begin, word.origins[word.bytes.size() - 1].end};
  const uint32_t begin = word.origins[bytes.begin].begin;
  return {begin, bytes.begin == bytes.end ? begin : word.origins[bytes.end - 1].end};
}

}  // namespace

void count_spaces(std::string_view spelling, Place& place) {
  const auto is_space = [](char32_t c) { return c == U'Ġ' || is_whitespace(c); };
  const size_t leading = prefix_size(spelling, is_space),
               trailing = suffix_size(spelling, is_space);
  place.leading_spaces = static_cast<uint32_t>(count_characters(spelling.substr(0, leading)));
  place.trailing_spaces =
      static_cast<uint32_t>(count_characters(spelling.substr(spelling.size() - trailing)));
}

Pipeline::Pipeline(const Description& description, bool special_as_text)
    : description_(description),
      normalizer_(description.normalizers),
      ends_in_byte_level_(!description.pre_tokenizers.empty() &&
                          description.pre_tokenizers.back().kind == PreTokenizerStep::kByteLevel),
      pre_tokenizer_(description.pre_tokenizers.data(), description.pre_tokenizers.data() +
                                                            description.pre_tokenizers.size() -
                                                            ends_in_byte_level_),
      needs_origins_at_start_(pre_tokenizer_.needs_origins_at_start()),
      model_(make_model(description.model, ends_in_byte_level_)),
      caches_words_(description.model.kind == ModelDescription::kBpe ||
                    description.model.kind == ModelDescription::kUnigram) {
  if (description.sentencepiece_rules) sentencepiece_.emplace(*description.sentencepiece_rules);
  std::vector<AddedToken> normalized;
  for (const AddedToken& token : description.added_tokens) {
    if (!token.normalized || !normalizes()) continue;
    normalized.emplace_back(token).content = normalizer_.normalize(token.content);
    if (normalized.back().content.empty()) {
      ortx::fail("the normalizer leaves nothing of the added token ", token.id,
                 "; set its \"normalized\" to false");
    }
  }
  if (!normalized.empty()) normalized_tokens_.emplace(normalized, special_as_text);
  cuts_ = find_cut_rules(description, normalized);
  for (const PostProcessorStep& step : description.post_processors) {
    trims_offsets_ |= step.kind == PostProcessorStep::kTrimOffsets;
  }
}

bool Pipeline::encode(std::string_view raw, Start start, Workspace& workspace,
                      WordCache::Access* cache, Tokens& out) const {
  TextView text = {raw, nullptr};
  if (sentencepiece_) {
    const bool may_cut = normalize_sentencepiece(text, start, out.with_places, workspace);
    if (!text.bytes.empty()) encode_word(text, workspace, out);
    return may_cut && cuts_.model_cuts_after(text.bytes);
  }

  const bool starts_text = start == Start::kText;
  if (out.with_places || (starts_text && needs_origins_at_start_)) {
    text.origins = number_characters(raw, workspace.first_origins);
  }
  const bool may_cut = normalizer_.normalize(text, start == Start::kChunk, cuts_, workspace);
  if (!normalized_tokens_ || !normalized_tokens_->may_be_in(text.bytes)) {
    if (!text.bytes.empty()) encode_normalized(text, starts_text, workspace, cache, out);
  } else {
    for (const auto& [part, id] : normalized_tokens_->split(text.bytes)) {
      if (id == kNoToken) {
        encode_normalized(text.part(part), starts_text, workspace, cache, out);
        continue;
      }
      out.add(id, out.with_places ? origin_of(text, part) : Range{});
      if (out.with_places) count_spaces(slice(text.bytes, part), out.places.back());
    }
  }
  return may_cut && cuts_.model_cuts_after(text.bytes);
}

void Pipeline::sample(std::string_view raw, const Sampling& sampling, Workspace& workspace,
                      Tokens& out) const {
  TextView text = {raw, nullptr};
  normalize_sentencepiece(text, Start::kText, out.with_places, workspace);
  if (text.bytes.empty()) return;
  const size_t first = out.places.size();
  model_->sample(text.bytes, sampling, workspace.model, out);
  for (size_t i = first; i < out.places.size(); ++i) {
    out.places[i].range = origin_of(text, out.places[i].range);
  }
}

bool Pipeline::normalize_sentencepiece(TextView& text, Start start, bool aligned,
                                       Workspace& workspace) const {
  AlignedText& result = workspace.spelled_word;
  result.start(aligned);
  const bool is_whole = sentencepiece_->normalize(text.bytes, start == Start::kChunk, result);
  text = result.view();
  return is_whole && !text.bytes.empty() && !ends_with(text.bytes, kSpaceMark);
}

void Pipeline::encode_normalized(TextView text, bool starts_text, Workspace& workspace,
                                 WordCache::Access* cache, Tokens& out) const {
  pre_tokenizer_.split(text, starts_text, workspace);
  const bool uses_cache = cache && caches_words_ && !out.with_places;
  for (const Range& word : workspace.words) {
    if (uses_cache && word.end - word.begin <= WordCache::kLongestKey) {
      encode_cached(text.part(word), workspace, *cache, out);
    } else {
      encode_word(text.part(word), workspace, out);
    }
  }
}

void Pipeline::encode_cached(const TextView& word, Workspace& workspace, WordCache::Access& cache,
                             Tokens& out) const {
  const WordCache::Key key(word.bytes.data(), word.bytes.size(), kWordTag);
  if (const WordCache::Entry* entry = cache.find(key)) {
    return out.ids.end_at(entry->copy_values(key, out.ids.room(entry->count)));
  }
  const size_t first = out.size();
  encode_word(word, workspace, out);
  cache.store(key, out.ids.begin() + first, out.size() - first, {});
}

void Pipeline::encode_word(TextView word, Workspace& workspace, Tokens& out) const {
  const size_t first = out.size();
  if (!ends_in_byte_level_) {
    model_->encode(word.bytes, workspace.model, out);
  } else if (!model_->encode_bytes(word.bytes, workspace.model, out)) {
    workspace.spelled_word.start_from(word);
    spell_bytes(word, workspace.spelled_word);
    word = workspace.spelled_word.view();
    model_->encode(word.bytes, workspace.model, out);
  }

  const ModelDescription& model = description_.model;
  for (size_t i = first; i < out.places.size(); ++i) {
    Place& place = out.places[i];
    if (trims_offsets_) {
      // Unigram's unknown token keeps the spelling of the text.
      const bool is_text =
          model.kind == ModelDescription::kUnigram && out.ids[i] == model.unknown_id;
      count_spaces(is_text ? slice(word.bytes, place.range) : *model.vocabulary.token(out.ids[i]),
                   place);
    }
    place.range = origin_of(word, place.range);
  }
}

}  // namespace text
