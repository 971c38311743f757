#include <cmath>

#include "encoded_texts.h"
#include "engine/decoder.h"
#include "engine/model.h"
#include "engine/sentencepiece_proto.h"
#include "operators.h"

namespace {

constexpr int64_t kLargestNbestSize = 512;

// fairseq puts <s>, <pad>, </s> and <unk> first, where SentencePiece has <unk>, <s> and </s>.
uint32_t to_fairseq(uint32_t id) { return id == 0 ? 3 : id == 1 ? 0 : id == 2 ? 2 : id + 1; }
int64_t from_fairseq(int64_t id) {
  return id < 0 || id == 2 ? id : id == 3 ? 0 : id == 0 ? 1 : id - 1;
}

text::EncodedTexts::Encode choose_encoding(int64_t nbest_size, float alpha) {
  using text::Encoder;
  if (nbest_size == 0 || nbest_size == 1) {
    return [](Encoder::Session& session, std::string_view text, text::Tokens& out) {
      session.encode(text, out);
    };
  }
  if (nbest_size > kLargestNbestSize) {
    ortx::fail("nbest_size is ", nbest_size, ", but the limit is ", kLargestNbestSize,
               "; use -1 to sample among all segmentations");
  }
  if (!std::isfinite(alpha) || alpha < 0) ortx::fail("alpha must be finite and 0 or more");
  return [=](Encoder::Session& session, std::string_view text, text::Tokens& out) {
    thread_local std::mt19937_64 random{std::random_device()()};
    session.sample(text, {nbest_size, alpha, random}, out);
  };
}

}  // namespace

struct kernels::SentencepieceTokenizer::State {
  explicit State(std::string_view model) : encoder(text::read_sentencepiece_model(model)) {}

  text::Encoder encoder;
};

kernels::SentencepieceTokenizer::SentencepieceTokenizer(std::string_view model)
    : state(std::make_shared<State>(model)) {}

void kernels::SentencepieceTokenizer::operator()(
    ortx::Context& context, ortx::Tensor<ortx::String> texts, int64_t nbest_size, float alpha,
    bool add_bos, bool add_eos, bool reverse, std::optional<bool> fairseq,
    ortx::Output<int32_t> ids, ortx::Output<int64_t> row_splits,
    ortx::Output<int32_t> starts) const {
  const text::SentencePieceExtras& extras = state->encoder.description().sentencepiece;
  if (add_bos && extras.bos_id == text::kNoToken)
    ortx::fail("the model has no BOS; turn add_bos off");
  if (add_eos && extras.eos_id == text::kNoToken)
    ortx::fail("the model has no EOS; turn add_eos off");
  const text::EncodedTexts rows(context, state->encoder, texts, starts.wanted(),
                                choose_encoding(nbest_size, alpha));

  int64_t* splits = row_splits.allocate({static_cast<int64_t>(rows.size()) + 1});
  splits[0] = 0;
  for (size_t row = 0; row < rows.size(); ++row) {
    splits[row + 1] = splits[row] + add_bos + static_cast<int64_t>(rows[row].size) + add_eos;
  }
  const int64_t total = splits[rows.size()];
  int32_t* all_ids = ids.allocate({total});
  int32_t* all_starts = starts.wanted() ? starts.allocate({total}) : nullptr;

  const auto write_row = [&](size_t row) {
    const text::TokenSpan& span = rows[row];
    int32_t *first = all_ids + splits[row], *end = all_ids + splits[row + 1];
    if (add_bos) *first = static_cast<int32_t>(extras.bos_id);
    std::copy_n(span.ids, span.size, first + add_bos);
    if (add_eos) end[-1] = static_cast<int32_t>(extras.eos_id);
    if (reverse) {
      std::reverse(first, end);
    } else if (fairseq.value_or(false)) {
      std::transform(first, end, first, to_fairseq);
    }
    if (!all_starts) return;

    first = all_starts + splits[row], end = all_starts + splits[row + 1];
    if (add_bos) *first = 0;
    std::transform(span.places, span.places + span.size, first + add_bos,
                   [](const text::Place& place) { return place.range.begin; });
    if (add_eos) end[-1] = static_cast<int32_t>(texts[row].size());
    if (reverse) std::reverse(first, end);
  };
  context.parallel_for(rows.size(), text::copying_grain(rows.size(), total),
                       [&](size_t begin, size_t end) {
                         for (size_t row = begin; row < end; ++row) write_row(row);
                       });
}

struct kernels::SentencepieceDecoder::State {
  std::unique_ptr<text::Decoder> decoder;
};

kernels::SentencepieceDecoder::SentencepieceDecoder(std::string_view model)
    : state(std::make_shared<State>(
          State{text::make_sentencepiece_decoder(text::read_sentencepiece_model(model))})) {}

void kernels::SentencepieceDecoder::operator()(ortx::Context&, ortx::Tensor<int64_t> ids,
                                               std::optional<bool> fairseq,
                                               ortx::Output<ortx::String> result) const {
  if (ids.rank() != 1 && (ids.rank() != 2 || ids.dim(0) != 1)) {
    ortx::fail("ids must have the shape [T] or [1, T], not ", ids.shape(),
               "; use Detokenizer for a batch");
  }
  std::vector<int64_t> renumbered;
  if (fairseq.value_or(false)) {
    std::transform(ids.begin(), ids.end(), std::back_inserter(renumbered), from_fairseq);
  }
  text::DecoderScratch scratch;
  const int64_t* first = renumbered.empty() ? ids.data() : renumbered.data();
  result.allocate({1}).set(0, state->decoder->decode(first, ids.size(), scratch));
}
