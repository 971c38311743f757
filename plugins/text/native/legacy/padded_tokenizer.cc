#include "padded_tokenizer.h"

namespace legacy {
namespace {

// `offsets` holds the begin and end of `count` tokens, in characters.
void leave_out_leading_spaces(std::string_view text, int64_t* offsets, size_t count) {
  const char* at = text.data();
  int64_t position = 0;
  for (int64_t* token = offsets; token < offsets + 2 * count; token += 2) {
    for (; token[0] < token[1]; ++token[0]) {
      for (; position < token[0]; ++position) at += text::character_size(*at);
      while (position > token[0]) position -= !ortx::utf8::is_continuation(*--at);
      if (*at != ' ') break;
    }
  }
}

}  // namespace

PaddedTokenizer::PaddedTokenizer(Setup setup)
    : encoder_(std::move(setup.description)),
      with_special_tokens_(description().post_processors, false, true),
      plain_({}, false, false),
      pad_id_(setup.pad_id),
      length_(setup.length) {
  if (setup.banned_id != text::kNoToken) with_special_tokens_.leave_out(setup.banned_id);
}

void PaddedTokenizer::encode(const ortx::Context& context, ortx::Tensor<ortx::String> texts,
                             ortx::Shape rows, bool add_special_tokens,
                             const PaddedOutputs& outputs) const {
  text::Truncation truncation;
  if (length_ > 0) truncation.max_length = length_;
  const text::TokenRows encoded(context, encoder_,
                                add_special_tokens ? with_special_tokens_ : plain_, texts,
                                std::nullopt, truncation, outputs.offsets.wanted());
  const int64_t width = length_ > 0 ? length_ : static_cast<int64_t>(encoded.longest());

  std::vector<int64_t> shape = rows.to_vector();
  shape.push_back(width);
  text::RowOutputs out;
  out.ids = outputs.ids.allocate(shape);
  if (outputs.attention_mask.wanted()) out.attention_mask = outputs.attention_mask.allocate(shape);
  shape.push_back(2);
  if (outputs.offsets.wanted()) out.offsets = outputs.offsets.allocate(shape);
  encoded.write_padded(out, width, {pad_id_});

  if (!out.offsets) return;
  const size_t grain = text::copying_grain(texts.size(), texts.bytes().size());
  context.parallel_for(texts.size(), grain, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      leave_out_leading_spaces(texts[row], out.offsets + 2 * width * row,
                               encoded.splits()[row + 1] - encoded.splits()[row]);
    }
  });
}

}  // namespace legacy
