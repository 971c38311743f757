#include "decoder_steps.h"
#include "normalizer.h"

namespace text {
namespace {

// What the steps up to the first that regroups make of a token is worked out at load, so that
// decoding is mostly copying.
class ChainDecoder final : public Decoder {
 public:
  ChainDecoder(const Description& description, bool skip_special_tokens)
      : stages_(description.decoders.begin(), description.decoders.end()) {
    while (prepared_stages_ < stages_.size() && !stages_[prepared_stages_++].regroups()) continue;

    const Vocabulary& vocabulary = description.model.vocabulary;
    const Normalizer normalizer(description.normalizers);
    Vocabulary added, skipped;
    for (const AddedToken& token : description.added_tokens) {
      added.add(token.normalized ? normalizer.normalize(token.content) : token.content, token.id);
      if (token.special && skip_special_tokens) skipped.add(token.content, token.id);
    }
    DecoderScratch scratch;
    spellings_.clear();
    in_middle_.clear();
    for (uint32_t id = 0; id < std::max(vocabulary.id_end(), added.id_end()); ++id) {
      const std::optional<std::string_view> token =
          added.token(id) ? added.token(id) : vocabulary.token(id);
      is_shown_.push_back(token && skipped.find(*token) == kNoToken);
      if (is_shown_.back()) {
        spellings_.bytes.append(*token);
        in_middle_.bytes.append(prepare(*token, false, false, scratch));
      }
      spellings_.end_token();
      in_middle_.end_token();
    }
  }

  std::string_view decode(const int64_t* ids, size_t count,
                          DecoderScratch& scratch) const override {
    uint32_t* shown = scratch.ids.reset(count);
    size_t shown_count = 0;
    for (size_t i = 0; i < count; ++i) {
      const auto id = static_cast<uint64_t>(ids[i]);
      if (id > UINT32_MAX) {
        ortx::fail("ids must be from 0 to ", UINT32_MAX, ", but one is ", ids[i],
                   "; replace markers such as -100 with the padding id");
      }
      shown[shown_count] = static_cast<uint32_t>(id);
      shown_count += id < is_shown_.size() && is_shown_[id];
    }

    TokenList& tokens = scratch.tokens;
    tokens.clear();
    const auto add_outer = [&](size_t i) {
      tokens.append_padded(prepare(spellings_[shown[i]], i == 0, i + 1 == shown_count, scratch));
      tokens.end_token();
    };
    if (shown_count > 0) add_outer(0);
    if (shown_count > 2) tokens.append_tokens(in_middle_, shown + 1, shown_count - 2);
    if (shown_count > 1) add_outer(shown_count - 1);
    const size_t first_size = tokens.bytes.size() + shown_count;
    for (size_t i = 0; i < stages_.size(); ++i) {
      if (i >= prepared_stages_) stages_[i].rewrite_all(scratch);
      stages_[i].regroup(scratch);
      check_growth(first_size, tokens.bytes.size());
    }
    return tokens.bytes.view();
  }

 private:
  std::string_view prepare(std::string_view token, bool is_first, bool is_last,
                           DecoderScratch& scratch) const {
    const size_t first_size = token.size();
    for (size_t i = 0; i < prepared_stages_; ++i) {
      token = stages_[i].rewrite(token, is_first, is_last, scratch);
      check_growth(first_size, token.size());
    }
    return token;
  }

  std::vector<DecoderStage> stages_;
  size_t prepared_stages_ = 0;
  // By id.
  std::vector<uint8_t> is_shown_;
  TokenList spellings_, in_middle_;
};

}  // namespace

std::unique_ptr<Decoder> make_decoder(const Description& description, bool skip_special_tokens) {
  if (description.sentencepiece_rules) return make_sentencepiece_decoder(description);
  return std::make_unique<ChainDecoder>(description, skip_special_tokens);
}

}  // namespace text
