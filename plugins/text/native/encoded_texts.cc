#include "encoded_texts.h"

namespace text {
namespace {

// The first row of each piece of work, and then the number of rows.
std::vector<size_t> divide(ortx::Tensor<ortx::String> texts) {
  constexpr size_t kLeastBytes = 4096, kMostBytes = 16384, kBytesPerRow = 8, kWantedPieces = 8;
  const auto weight = [&](size_t row) { return texts.offsets()[row] + row * kBytesPerRow; };
  const size_t share = std::clamp(weight(texts.size()) / kWantedPieces, kLeastBytes, kMostBytes);
  std::vector<size_t> firsts = {0};
  for (size_t row = 1; row <= texts.size(); ++row) {
    if (row == texts.size() || weight(row) - weight(firsts.back()) >= share) firsts.push_back(row);
  }
  return firsts;
}

}  // namespace

EncodedTexts::EncodedTexts(const ortx::Context& context, const Encoder& encoder,
                           ortx::Tensor<ortx::String> texts, bool with_places,
                           const Encode& encode) {
  const std::vector<size_t> firsts = divide(texts);
  pieces_.resize(firsts.size() - 1);
  spans_.reset(texts.size());
  context.parallel_for(pieces_.size(), 1, [&](size_t piece, size_t) {
    const size_t begin = firsts[piece], end = firsts[piece + 1];
    Encoder::Session session(encoder);
    Tokens tokens;
    tokens.with_places = with_places;
    tokens.ids.room(std::min<size_t>(texts.offsets()[end] - texts.offsets()[begin], 1 << 16) + 512);
    for (size_t row = begin; row < end; ++row) {
      const size_t before = tokens.size();
      encode(session, texts[row], tokens);
      spans_[row].size = tokens.size() - before;
    }
    for (size_t row = begin, first = 0; row < end; first += spans_[row++].size) {
      spans_[row].ids = tokens.ids.begin() + first;
      spans_[row].places = with_places ? tokens.places.begin() + first : nullptr;
    }
    pieces_[piece] = std::move(tokens);
  });
}

}  // namespace text
