// From BERT's ids back to text.
#include "attributes.h"
#include "decoding.h"
#include "operators.h"
#include "unicode_tables.h"

namespace {

// Whether clean-up leaves out the space beside a token that has this character at that end.
bool repels_space(char32_t character, std::string_view also) {
  if (character >= 0x80) {
    return unicode_tables::properties()[character] & unicode_tables::kPunctuation;
  }
  const auto is_in = [&](std::string_view set) { return set.find(character) != set.npos; };
  return is_in("-'\"/@\\") || is_in(also);
}

struct Spacing {
  bool is_skipped, is_piece, joins_previous, joins_next;
};

}  // namespace

struct kernels::BertTokenizerDecoder::State {
  std::string_view decode(const int64_t* ids, const int64_t* end, text::TokenList& out) const {
    out.clear();
    for (bool joins = true; ids < end; ++ids) {
      const size_t id = static_cast<uint64_t>(*ids) < spacings.size() ? *ids : unknown_id;
      const Spacing spacing = spacings[id];
      if (spacing.is_skipped || (spacing.is_piece && out.bytes.empty())) continue;
      // Each spelling starts with a space, so that leaving it out takes no branch.
      out.append_padded(spellings[id]->substr(joins | spacing.joins_previous));
      joins = spacing.joins_next;
    }
    return out.bytes.view();
  }

  legacy::Spellings spellings;
  std::vector<Spacing> spacings;
  size_t unknown_id = 0;
  bool uses_spans;
};

kernels::BertTokenizerDecoder::BertTokenizerDecoder(std::string_view vocab_file, bool use_indices,
                                                    bool skip_special_tokens, bool clean_up,
                                                    std::string_view prefix, std::string_view unk,
                                                    std::string_view sep, std::string_view pad,
                                                    std::string_view cls, std::string_view mask) {
  legacy::checked("suffix_indicator", prefix);
  auto made = std::make_shared<State>();
  made->uses_spans = use_indices;
  for (std::string_view token : legacy::bert_tokens(vocab_file, {unk, sep, pad, cls, mask})) {
    const size_t id = made->spacings.size();
    if (token == unk) made->unknown_id = id;
    const bool is_special = token == sep || token == pad || token == cls || token == mask;
    const bool is_piece = !prefix.empty() && token != prefix && text::starts_with(token, prefix);
    made->spacings.push_back(
        {skip_special_tokens && is_special, is_piece,
         is_piece || (clean_up && repels_space(text::first_character(token), "!.?,~:}]>)")),
         clean_up && repels_space(text::last_character(token), "{[<($")});
    made->spellings.set(id, ortx::concat(" ", token.substr(is_piece ? prefix.size() : 0)));
  }
  state = std::move(made);
}

void kernels::BertTokenizerDecoder::operator()(ortx::Context&, ortx::Tensor<int64_t> ids,
                                               ortx::Tensor<int64_t> spans,
                                               ortx::Output<ortx::String> result) const {
  if (ids.rank() != 1 && (ids.rank() != 2 || ids.dim(0) != 1)) {
    ortx::fail("ids must have shape [tokens] or [1, tokens], not ", ids.shape());
  }
  text::TokenList scratch;
  if (!state->uses_spans) {
    return result.allocate({1}).set(0, state->decode(ids.begin(), ids.end(), scratch));
  }
  if (spans.size() > 0 && (spans.rank() != 2 || spans.dim(1) != 2)) {
    ortx::fail("spans must have shape [spans, 2], not ", spans.shape());
  }
  const ortx::StringWriter writer = result.allocate({static_cast<int64_t>(spans.size() / 2)});
  for (size_t i = 0; i < spans.size() / 2; ++i) {
    const int64_t begin = spans[2 * i], end = spans[2 * i + 1];
    if (begin < 0 || begin > end || static_cast<size_t>(end) > ids.size()) {
      ortx::fail("the span (", begin, ", ", end, ") must lie within the ", ids.size(), " ids");
    }
    writer.set(i, state->decode(ids.begin() + begin, ids.begin() + end, scratch));
  }
}
