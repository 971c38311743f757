#include "token_rows.h"

namespace text {
namespace {

void shorten(TokenSpan& span, size_t size, bool from_left) {
  if (size >= span.size) return;
  if (from_left) span.ids += span.size - size;
  if (from_left && span.places) span.places += span.size - size;
  span.size = size;
}

void truncate(TokenSpan& first, TokenSpan* second, size_t room, const Truncation& truncation) {
  const size_t total = first.size + (second ? second->size : 0);
  if (total <= room) return;
  if (truncation.strategy != Truncation::kLongestFirst && room > 0) {
    TokenSpan* target = truncation.strategy == Truncation::kOnlyFirst ? &first : second;
    if (!target || target->size <= total - room) {
      ortx::fail("a row is ", total - room, " tokens too long, more than the text that may be cut",
                 " can give; raise max_length or use the truncation \"longest_first\"");
    }
    return shorten(*target, target->size - (total - room), truncation.from_left);
  }
  if (!second) return shorten(first, room, truncation.from_left);
  TokenSpan& shorter = first.size > second->size ? *second : first;
  TokenSpan& longer = first.size > second->size ? first : *second;
  shorten(shorter, room / 2, truncation.from_left);
  shorten(longer, room - shorter.size, truncation.from_left);
}

// A SentencePiece model's places count bytes.
void count_in_characters(std::string_view text, Place* place, const Place* end) {
  CharacterCounter counter(text);
  for (; place < end; ++place) {
    place->range = {counter.at(place->range.begin), counter.at(place->range.end)};
  }
}

void fill(int64_t* output, size_t at, size_t count, int64_t value) {
  if (output) std::fill_n(output + at, count, value);
}

}  // namespace

TokenRows::TokenRows(const ortx::Context& context, const Encoder& encoder,
                     const RowTemplate& layout, Texts first, const std::optional<Texts>& second,
                     const Truncation& truncation, bool with_offsets)
    : context_(context), layout_(layout) {
  const size_t specials = layout.count(TemplateItem::kSpecial);
  const size_t room = truncation.max_length - std::min(truncation.max_length, specials);
  // In a pair, it matters which text is the longer.
  const size_t enough = second || truncation.from_left ? SIZE_MAX : std::max(room, room + 1);
  const bool counts_bytes = with_offsets && encoder.description().sentencepiece_rules;
  const auto encode = [enough, counts_bytes](Encoder::Session& session, std::string_view text,
                                             Tokens& out) {
    const size_t before = out.size();
    session.encode(text, out, enough);
    if (counts_bytes) count_in_characters(text, out.places.begin() + before, out.places.end());
  };
  texts_[0] = EncodedTexts(context, encoder, first, with_offsets, encode);
  if (second) texts_[1] = EncodedTexts(context, encoder, *second, with_offsets, encode);

  int64_t* splits = splits_.reset(first.size() + 1);
  splits[0] = 0;
  for (size_t row = 0; row < first.size(); ++row) {
    truncate(texts_[0][row], second ? &texts_[1][row] : nullptr, room, truncation);
    size_t length = specials + layout.count(TemplateItem::kFirst) * texts_[0][row].size;
    if (second) length += layout.count(TemplateItem::kSecond) * texts_[1][row].size;
    splits[row + 1] = splits[row] + static_cast<int64_t>(length);
    longest_ = std::max(longest_, length);
  }
}

void TokenRows::write_row(size_t row, const RowOutputs& outputs, size_t at) const {
  for (const RowTemplate::Item& item : layout_.items()) {
    const TokenSpan span = item.kind == TemplateItem::kSpecial ? TokenSpan{&item.id, nullptr, 1}
                                                               : texts_[item.kind][row];
    if (outputs.ids) std::copy_n(span.ids, span.size, outputs.ids + at);
    fill(outputs.attention_mask, at, span.size, 1);
    fill(outputs.type_ids, at, span.size, item.type_id);
    for (size_t i = 0; outputs.offsets && i < span.size; ++i) {
      const Range offsets = span.places ? item.offsets(span.places[i], i == 0) : Range{};
      outputs.offsets[2 * (at + i)] = offsets.begin;
      outputs.offsets[2 * (at + i) + 1] = offsets.end;
    }
    at += span.size;
  }
}

void TokenRows::write_ragged(const RowOutputs& outputs) const {
  const size_t rows = texts_[0].size();
  context_.parallel_for(rows, copying_grain(rows, total()), [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) write_row(row, outputs, splits_[row]);
  });
}

void TokenRows::write_padded(const RowOutputs& outputs, size_t width, Padding padding) const {
  const size_t rows = texts_[0].size();
  context_.parallel_for(rows, copying_grain(rows, rows * width), [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      const size_t length = splits_[row + 1] - splits_[row], gap = width - length;
      const size_t gap_start = row * width + (padding.on_left ? 0 : length);
      write_row(row, outputs, row * width + (padding.on_left ? gap : 0));
      fill(outputs.ids, gap_start, gap, padding.id);
      fill(outputs.attention_mask, gap_start, gap, 0);
      fill(outputs.type_ids, gap_start, gap, 0);
      fill(outputs.offsets, 2 * gap_start, 2 * gap, 0);
    }
  });
}

}  // namespace text
