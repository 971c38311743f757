#include "encoded_texts.h"

namespace text {
namespace {

constexpr size_t kBytesPerRow = 8;  // What a row costs beside its text.
constexpr size_t kBytesPerTask = 65536;

size_t weight_before(ortx::Tensor<ortx::String> texts, size_t row) {
  return texts.offsets()[row] + row * kBytesPerRow;
}

// The first row of each piece of work, and then the number of rows. The pieces shrink towards the
// end, so that the threads finish together.
std::vector<size_t> divide(ortx::Tensor<ortx::String> texts) {
  constexpr size_t kLeastBytes = 768, kMostBytes = 16384, kShareOfRest = 6;
  const size_t total = weight_before(texts, texts.size());
  std::vector<size_t> firsts = {0};
  for (size_t row = 0; row < texts.size(); firsts.push_back(row)) {
    const size_t done = weight_before(texts, row);
    const size_t goal = done + std::clamp((total - done) / kShareOfRest, kLeastBytes, kMostBytes);
    while (row < texts.size() && weight_before(texts, row) < goal) ++row;
  }
  return firsts;
}

// Enough to take all the pieces, and to keep a large pool busy.
size_t count_tasks(size_t bytes) {
  constexpr size_t kLeastBytes = 4096, kWantedTasks = 8;
  return std::max(4 * bytes / kBytesPerTask + 1, std::min(bytes / kLeastBytes, kWantedTasks));
}

}  // namespace

// The pool deals its tasks out in no order, so each task takes the next pieces itself. It stops
// after a while, because only a new Session replaces a full cache.
EncodedTexts::EncodedTexts(const ortx::Context& context, const Encoder& encoder,
                           ortx::Tensor<ortx::String> texts, bool with_places,
                           const Encode& encode) {
  const std::vector<size_t> firsts = divide(texts);
  const size_t pieces = firsts.size() - 1;
  by_task_.resize(std::min(pieces, count_tasks(weight_before(texts, texts.size()))));
  spans_.reset(texts.size());
  alignas(64) std::atomic<size_t> next_piece{0};
  context.parallel_for(by_task_.size(), 1, [&](size_t task, size_t) {
    size_t piece = next_piece++;
    if (piece >= pieces) return;
    Encoder::Session session(encoder);
    Tokens tokens;
    tokens.with_places = with_places;
    tokens.ids.room(std::min(texts.bytes().size(), kBytesPerTask) + 512);
    std::vector<size_t> taken;
    size_t weight = 0;
    do {
      const size_t begin = firsts[piece], end = firsts[piece + 1];
      for (size_t row = begin; row < end; ++row) {
        const size_t before = tokens.size();
        if (row + 1 < end) session.expect(texts[row + 1]);
        encode(session, texts[row], tokens);
        spans_[row].size = tokens.size() - before;
      }
      taken.push_back(piece);
      weight += weight_before(texts, end) - weight_before(texts, begin);
    } while (weight < kBytesPerTask && (piece = next_piece++) < pieces);

    size_t first = 0;
    for (const size_t each : taken) {
      for (size_t row = firsts[each]; row < firsts[each + 1]; first += spans_[row++].size) {
        spans_[row].ids = tokens.ids.begin() + first;
        spans_[row].places = with_places ? tokens.places.begin() + first : nullptr;
      }
    }
    by_task_[task] = std::move(tokens);
  });
}

}  // namespace text
