// The BERT family of tokenizers.
#include "attributes.h"
#include "engine/segment_encoder.h"
#include "operators.h"
#include "ragged/row_splits.h"
#include "token_rows.h"
#include "unicode_tables.h"

namespace {

using Texts = ortx::Tensor<ortx::String>;
using Ids = ortx::Output<int64_t>;

// Splits at U+0020 only.
text::Description describe_wordpiece(const legacy::Lines& tokens, std::string_view unknown,
                                     std::string_view prefix, size_t longest_word) {
  text::Description description;
  description.add_split({text::PatternDescription::kLiteral, " "}, text::SplitBehavior::kRemoved);
  text::ModelDescription& model = description.model;
  model.kind = text::ModelDescription::kWordPiece;
  model.vocabulary.reserve(tokens.size());
  for (size_t id = 0; id < tokens.size(); ++id) model.vocabulary.add(tokens[id], id);
  model.unknown_token = unknown;
  model.continuing_prefix = legacy::checked("suffix_indicator", prefix);
  model.max_word_characters = longest_word;
  return description;
}

// What BertTokenizer and HfBertTokenizer have in common, which is all but the outputs' shapes.
class Bert {
 public:
  Bert(std::string_view vocab_file, bool lowercase, bool basic, bool pad_chinese,
       bool strip_accents, int64_t max_length, std::string_view prefix, std::string_view unk,
       std::string_view sep, std::string_view pad, std::string_view cls, std::string_view mask)
      : encoder_([&] {
          const legacy::Lines specials = {unk, sep, pad, cls, mask};
          text::Description description =
              describe_wordpiece(legacy::bert_tokens(vocab_file, specials), unk, prefix, 100);
          if (basic) {
            description.add_bert_normalizer(true, pad_chinese, strip_accents, lowercase);
            description.pre_tokenizers.clear();
            description.add_bert_pre_tokenizer();
          }
          for (std::string_view token : specials) description.add_tokens({{std::string(token)}});
          const text::Vocabulary& ids = description.model.vocabulary;
          description.post_processors = {
              {text::PostProcessorStep::kBert, ids.find(cls), ids.find(sep)}};
          return description;
        }()),
        single_(encoder_.description().post_processors, false, true),
        pair_(encoder_.description().post_processors, true, true) {
    if (max_length > 0) truncation_.max_length = max_length;
  }

  void encode(const ortx::Context& context, Texts texts, bool has_batch_axis, Ids ids, Ids type_ids,
              Ids mask, Ids offsets) const {
    const size_t second_offsets[] = {0, texts.bytes().size() - texts[0].size()};
    std::optional<Texts> second;
    if (texts.size() == 2) second = Texts(ortx::Shape(), texts[1].data(), second_offsets);
    const text::TokenRows row(context, encoder_, second ? pair_ : single_,
                              Texts(ortx::Shape(), texts[0].data(), texts.offsets()), second,
                              truncation_, offsets.wanted());
    const int64_t sizes[] = {1, static_cast<int64_t>(row.total())};
    const ortx::Shape shape(sizes + !has_batch_axis, 1 + has_batch_axis);
    row.write_ragged({ids.allocate(shape), mask.allocate(shape),
                      type_ids.wanted() ? type_ids.allocate(shape) : nullptr,
                      offsets.wanted() ? offsets.allocate({sizes[1], 2}) : nullptr});
  }

 private:
  text::Encoder encoder_;
  text::RowTemplate single_, pair_;
  text::Truncation truncation_;
};

}  // namespace

struct kernels::BasicTokenizer::State {
  explicit State(text::Description steps)
      : description(std::move(steps)),
        normalizer(description.normalizers),
        splitter(description.pre_tokenizers.data(), &description.pre_tokenizers.back() + 1) {}

  text::Description description;
  text::Normalizer normalizer;
  text::PreTokenizer splitter;
};

kernels::BasicTokenizer::BasicTokenizer(bool do_lower_case, bool tokenize_chinese_chars,
                                        bool strip_accents, bool tokenize_punctuation,
                                        bool remove_control_chars) {
  text::Description description;
  description.add_bert_normalizer(remove_control_chars, tokenize_chinese_chars, strip_accents,
                                  do_lower_case);
  if (tokenize_punctuation) {
    description.add_bert_pre_tokenizer();
  } else {
    description.add_split({text::PatternDescription::kProperty, "", unicode_tables::kWhitespace},
                          text::SplitBehavior::kRemoved);
  }
  state = std::make_shared<State>(std::move(description));
}

void kernels::BasicTokenizer::operator()(ortx::Context&, Texts texts,
                                         ortx::Output<ortx::String> result) const {
  if (texts.rank() > 1 || texts.size() != 1) {
    ortx::fail("text must have shape [] or [1], not ", texts.shape());
  }
  text::check_utf8(texts[0]);
  text::Workspace workspace;
  text::TextView view = {texts[0], nullptr};
  state->normalizer.normalize(view, false, {}, workspace);
  if (!view.bytes.empty()) state->splitter.split(view, true, workspace);
  const text::Buffer<text::Range>& words = workspace.words;
  const ortx::StringWriter writer = result.allocate({static_cast<int64_t>(words.size())});
  for (size_t i = 0; i < words.size(); ++i) writer.set(i, text::slice(view.bytes, words[i]));
}

struct kernels::BertTokenizer::State : Bert {
  using Bert::Bert;
};

kernels::BertTokenizer::BertTokenizer(std::string_view vocab_file, bool lowercase, bool basic,
                                      bool pad_chinese, bool strip_accents, int64_t max_length,
                                      std::string_view prefix, std::string_view unk,
                                      std::string_view sep, std::string_view pad,
                                      std::string_view cls, std::string_view mask)
    : state(std::make_shared<State>(vocab_file, lowercase, basic, pad_chinese, strip_accents,
                                    max_length, prefix, unk, sep, pad, cls, mask)) {}

void kernels::BertTokenizer::operator()(ortx::Context& context, Texts texts, Ids ids, Ids type_ids,
                                        Ids mask, Ids offsets) const {
  if (texts.size() != 1 && texts.size() != 2) {
    ortx::fail("text must hold one text or a pair, not ", texts.size(),
               "; for a batch, use the Tokenizer operator");
  }
  state->encode(context, texts, false, ids, type_ids, mask, offsets);
}

struct kernels::HfBertTokenizer::State : Bert {
  using Bert::Bert;
};

kernels::HfBertTokenizer::HfBertTokenizer(std::string_view vocab_file, bool lowercase, bool basic,
                                          bool pad_chinese, bool strip_accents, int64_t max_length,
                                          std::string_view prefix, std::string_view unk,
                                          std::string_view sep, std::string_view pad,
                                          std::string_view cls, std::string_view mask)
    : state(std::make_shared<State>(vocab_file, lowercase, basic, pad_chinese, strip_accents,
                                    max_length, prefix, unk, sep, pad, cls, mask)) {}

void kernels::HfBertTokenizer::operator()(ortx::Context& context, Texts texts, Ids ids, Ids mask,
                                          Ids type_ids, Ids offsets) const {
  if (texts.size() != 2) ortx::fail("text must hold exactly one pair of texts, not ", texts.size());
  state->encode(context, texts, true, ids, type_ids, mask, offsets);
}

struct kernels::WordpieceTokenizer::State {
  State(text::Description description, std::string_view unknown)
      : encoder(std::move(description)), unknown_token(legacy::checked("unknown_token", unknown)) {}

  text::Encoder encoder;
  std::string unknown_token;
};

kernels::WordpieceTokenizer::WordpieceTokenizer(std::string_view vocab,
                                                std::string_view suffix_indicator,
                                                std::string_view unknown_token,
                                                int64_t max_input_chars_per_word) {
  const text::Vocabulary given = legacy::json_vocabulary(vocab);
  legacy::Lines tokens;
  given.for_each([&](std::string_view token, uint32_t) { tokens.push_back(token); });
  // No word holds a space, so that can stand for an unknown token that `vocab` may lack.
  tokens.push_back(" ");
  const size_t longest_word = std::max<int64_t>(max_input_chars_per_word, 0);
  state = std::make_shared<State>(describe_wordpiece(tokens, " ", suffix_indicator, longest_word),
                                  unknown_token);
}

void kernels::WordpieceTokenizer::operator()(ortx::Context& context, Texts texts,
                                             ortx::Tensor<int64_t> row_splits,
                                             ortx::Output<ortx::String> tokens, Ids splits,
                                             Ids begins, Ids ends) const {
  if (texts.rank() == 0) ortx::fail("text must have shape [strings], not []");
  if (row_splits.size() > 0) ragged::RowSplits(row_splits).require_covering(texts.size());
  const text::EncodedTexts encoded(
      context, state->encoder, texts, false,
      [](auto& session, std::string_view text, text::Tokens& out) { session.encode(text, out); });
  std::vector<int64_t> starts(texts.size() + 1);
  for (size_t i = 0; i < texts.size(); ++i) starts[i + 1] = starts[i] + encoded[i].size;

  const text::Vocabulary& vocabulary = state->encoder.description().model.vocabulary;
  const uint32_t unknown = vocabulary.id_end() - 1;
  const ortx::StringWriter writer = tokens.allocate({starts.back()});
  const size_t grain = text::copying_grain(texts.size(), 8 * starts.back());
  context.parallel_for(texts.size(), grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      for (size_t k = 0; k < encoded[i].size; ++k) {
        const uint32_t id = encoded[i].ids[k];
        writer.set(starts[i] + k, id == unknown ? state->unknown_token : *vocabulary.token(id));
      }
    }
  });

  const int64_t rows = (row_splits.size() > 0 ? row_splits.size() : starts.size()) - 1;
  int64_t* out = splits.allocate({rows + 1});
  for (int64_t r = 0; r <= rows; ++r) out[r] = starts[row_splits.size() > 0 ? row_splits[r] : r];
  std::copy_n(out, rows, begins.allocate({rows}));
  std::copy_n(out + 1, rows, ends.allocate({rows}));
}
