#include "engine/decoder.h"
#include "engine/sentencepiece_proto.h"
#include "engine/tokenizer_json.h"
#include "operators.h"
#include "ragged/row_splits.h"
#include "token_rows.h"

namespace {

constexpr int64_t kLongestRow = INT32_MAX;

// The position of `value` among the choices.
size_t choose(const char* attribute, std::string_view value,
              std::initializer_list<std::string_view> choices) {
  const auto found = std::find(choices.begin(), choices.end(), value);
  if (found != choices.end()) return found - choices.begin();
  std::string list;
  for (std::string_view choice : choices) list += ortx::concat(list.empty() ? "" : ", ", choice);
  ortx::fail(attribute, " must be one of ", list, ", not '", value, "'");
}

size_t length(const char* attribute, int64_t value) {
  if (value < 1 || value > kLongestRow)
    ortx::fail(attribute, " must be from 1 to ", kLongestRow, ", not ", value);
  return static_cast<size_t>(value);
}

text::Description describe(std::string_view tokenizer, std::string_view format) {
  return choose("format", format, {"tokenizer.json", "sentencepiece"}) == 0
             ? text::read_tokenizer_json(tokenizer)
             : text::read_sentencepiece_model(tokenizer);
}

// A SentencePiece model has no template of its own.
void add_ends(text::Description& description, bool add_bos, bool add_eos) {
  if (!add_bos && !add_eos) return;
  const text::SentencePieceExtras& extras = description.sentencepiece;
  if ((add_bos && extras.bos_id == text::kNoToken) ||
      (add_eos && extras.eos_id == text::kNoToken)) {
    ortx::fail("add_bos and add_eos need a SentencePiece model that has that piece; turn them off");
  }
  description.set_ends(add_bos ? extras.bos_id : text::kNoToken,
                       add_eos ? extras.eos_id : text::kNoToken);
}

}  // namespace

struct kernels::Tokenizer::State {
  State(text::Description description, bool special_as_text, bool add_special_tokens)
      : encoder(std::move(description), special_as_text),
        single(encoder.description().post_processors, false, add_special_tokens),
        pair(encoder.description().post_processors, true, add_special_tokens) {}

  text::Encoder encoder;
  text::RowTemplate single, pair;
  text::Truncation truncation;
  text::Padding padding;
  size_t least_width = 0, width_multiple = 1;
  bool ragged = false;
};

kernels::Tokenizer::Tokenizer(std::string_view tokenizer, std::string_view format,
                              bool add_special_tokens, bool split_special_tokens, bool add_bos,
                              bool add_eos, std::optional<int64_t> max_length,
                              std::string_view truncation, std::string_view truncation_side,
                              bool ragged, std::string_view padding, std::string_view padding_side,
                              int64_t pad_id, int64_t pad_to_multiple_of) {
  text::Description description = describe(tokenizer, format);
  add_ends(description, add_bos, add_eos);
  auto made =
      std::make_shared<State>(std::move(description), split_special_tokens, add_special_tokens);
  if (max_length) made->truncation.max_length = length("max_length", *max_length);
  made->truncation.strategy = static_cast<text::Truncation::Strategy>(
      choose("truncation", truncation, {"longest_first", "only_first", "only_second"}));
  made->truncation.from_left = choose("truncation_side", truncation_side, {"right", "left"});
  made->ragged = ragged;
  if (choose("padding", padding, {"longest", "max_length"})) {
    if (!max_length) ortx::fail("the padding \"max_length\" needs max_length to be set");
    made->least_width = made->truncation.max_length;
  }
  made->padding = {pad_id, choose("padding_side", padding_side, {"right", "left"}) == 1};
  made->width_multiple = length("pad_to_multiple_of", pad_to_multiple_of);
  state = made;
}

void kernels::Tokenizer::operator()(ortx::Context& context, ortx::Tensor<ortx::String> texts,
                                    std::optional<ortx::Tensor<ortx::String>> text_pair,
                                    ortx::Output<int64_t> input_ids,
                                    ortx::Output<int64_t> attention_mask,
                                    ortx::Output<int64_t> token_type_ids,
                                    ortx::Output<int64_t> offsets,
                                    ortx::Output<int64_t> row_splits) const {
  if (text_pair && text_pair->shape() != texts.shape()) {
    ortx::fail("text and text_pair must have the same shape, not ", texts.shape(), " and ",
               text_pair->shape());
  }
  const text::RowTemplate& layout = text_pair ? state->pair : state->single;
  if (const size_t specials = layout.count(text::TemplateItem::kSpecial);
      specials > state->truncation.max_length) {
    ortx::fail("max_length must be at least ", specials, ", to hold the special tokens");
  }
  const text::TokenRows rows(context, state->encoder, layout, texts, text_pair, state->truncation,
                             offsets.wanted());

  const size_t multiple = state->width_multiple;
  const size_t width =
      (std::max(rows.longest(), state->least_width) + multiple - 1) / multiple * multiple;
  std::vector<int64_t> shape;
  if (!state->ragged) shape = texts.shape().to_vector();
  shape.push_back(static_cast<int64_t>(state->ragged ? rows.total() : width));
  text::RowOutputs outputs = {input_ids.allocate(shape)};
  if (attention_mask.wanted()) outputs.attention_mask = attention_mask.allocate(shape);
  if (token_type_ids.wanted()) outputs.type_ids = token_type_ids.allocate(shape);
  if (offsets.wanted()) {
    shape.push_back(2);
    outputs.offsets = offsets.allocate(shape);
  }
  if (row_splits.wanted()) {
    std::copy(rows.splits().begin(), rows.splits().end(),
              row_splits.allocate({static_cast<int64_t>(rows.splits().size())}));
  }
  if (state->ragged) {
    rows.write_ragged(outputs);
  } else {
    rows.write_padded(outputs, width, state->padding);
  }
}

struct kernels::Detokenizer::State {
  std::unique_ptr<text::Decoder> decoder;
};

kernels::Detokenizer::Detokenizer(std::string_view tokenizer, std::string_view format,
                                  bool skip_special_tokens)
    : state(std::make_shared<State>(
          State{text::make_decoder(describe(tokenizer, format), skip_special_tokens)})) {}

void kernels::Detokenizer::operator()(ortx::Context& context, ortx::Tensor<int64_t> input_ids,
                                      std::optional<ortx::Tensor<int64_t>> row_splits,
                                      ortx::Output<ortx::String> result) const {
  if (input_ids.rank() == 0 || (row_splits && input_ids.rank() != 1)) {
    ortx::fail("input_ids must have the shape [..., L], or [T] with row_splits, not ",
               input_ids.shape());
  }
  std::optional<ragged::RowSplits> splits;
  std::vector<int64_t> shape = input_ids.shape().to_vector();
  const auto width = static_cast<size_t>(shape.back());
  shape.pop_back();
  if (row_splits) {
    splits.emplace(*row_splits).require_covering(width);
    shape = {static_cast<int64_t>(splits->rows())};
  }
  const ortx::StringWriter texts = result.allocate(shape);
  if (input_ids.size() == 0) return;

  constexpr size_t kIdsPerPiece = 2048;
  const size_t rows = splits ? splits->rows() : input_ids.size() / width;
  context.parallel_for(
      rows, rows * kIdsPerPiece / input_ids.size() + 1, [&](size_t begin, size_t end) {
        text::DecoderScratch scratch;
        for (size_t row = begin; row < end; ++row) {
          const size_t first = splits ? splits->begin(row) : row * width;
          const size_t count = splits ? splits->end(row) - first : width;
          texts.set(row, state->decoder->decode(input_ids.data() + first, count, scratch));
        }
      });
}
