// The tokenizers that take a BPE vocabulary and its merges.
#include "attributes.h"
#include "engine/known_patterns.h"
#include "operators.h"
#include "padded_tokenizer.h"

namespace {

using text::kNoToken;

struct Family {
  std::string_view name;
  // In the order in which absent ones get ids. No padding token means id 0.
  std::string_view unknown, bos, eos, padding;
};

constexpr std::string_view kEndOfText = "<|endoftext|>";
constexpr Family kGpt2 = {"GPT2", kEndOfText, kEndOfText, kEndOfText, ""};
constexpr Family kRoberta = {"Roberta", "<unk>", "<s>", "</s>", "<pad>"};
constexpr Family kClip = {"CLIP", kEndOfText, "<|startoftext|>", kEndOfText, kEndOfText};
constexpr Family kLlama = {"Llama", "<unk>", "<s>", "</s>", ""};

text::Vocabulary read_added_tokens(std::string_view attribute) {
  text::Vocabulary added;
  for (const std::string_view line : legacy::filled_lines_of("added_token", attribute)) {
    const size_t equals = line.rfind('=');
    if (equals == line.npos) ortx::fail("added_token has the line '", line, "'; write token=id");
    added.add(line.substr(0, equals), legacy::parse_number("added_token", line.substr(equals + 1)));
  }
  return added;
}

// Tokens of Llama's kind can hold a carriage return, and converters spell a newline as <0x0A>.
std::string mend_line_breaks(std::string_view line, const text::Vocabulary& vocabulary) {
  std::string mended(line);
  mended.erase(std::remove(mended.begin(), mended.end(), ' '), mended.end());
  if (vocabulary.find(mended) != kNoToken) return std::string(line);
  mended.clear();
  for (const char byte : line) {
    if (byte != '\r') mended += byte;
    if (text::ends_with(mended, "<0x0A>")) mended.replace(mended.size() - 6, 6, "\n");
  }
  return mended;
}

void read_merges(std::string_view attribute, text::ModelDescription& model) {
  const legacy::Lines lines = legacy::lines_of("merges", attribute);
  model.merges.reserve(lines.size());
  std::string mended;
  for (size_t index = 0; index < lines.size(); ++index) {
    std::string_view line = lines[index];
    if (line.find_first_not_of(" \r") == line.npos) continue;
    if (index == 0 && text::starts_with(line, "#version")) continue;
    if (line.find_first_of("\r<") != line.npos) {
      line = mended = mend_line_breaks(line, model.vocabulary);
    }
    if (!model.add_merge_line(line)) {
      ortx::fail("merges has the line '", line, "'; write two tokens with a space between");
    }
  }
}

// A token that was listed twice has given up its first id.
bool has_id(const text::Vocabulary& vocabulary, uint32_t id) {
  return vocabulary.token(id) && vocabulary.find(*vocabulary.token(id)) == id;
}

// Makes each special token both a token of the vocabulary and an added one.
void add_special_tokens(const Family& family, text::Vocabulary& vocabulary,
                        text::Vocabulary& added) {
  auto free_id = static_cast<uint32_t>(vocabulary.size());
  for (const std::string_view token : {family.unknown, family.bos, family.eos, family.padding}) {
    if (token.empty()) continue;
    if (vocabulary.find(token) == kNoToken) {
      while (has_id(vocabulary, free_id) || has_id(added, free_id)) ++free_id;
      vocabulary.add(token, added.find(token) == kNoToken ? free_id : added.find(token));
    }
    if (added.find(token) == kNoToken) added.add(token, vocabulary.find(token));
  }
}

void describe_text_handling(bool is_llama, bool is_clip, text::Description& description) {
  using Step = text::NormalizerStep;
  if (is_llama) {
    const std::string mark(text::kSpaceMark);
    description.normalizers = {{Step::kPrepend, mark},
                               {Step::kReplace, mark, {text::PatternDescription::kLiteral, " "}}};
    description.model.byte_fallback = description.model.fuse_unknown = true;
    return;
  }
  if (is_clip) {
    description.normalizers = {{Step::kNfc}, {Step::kLowercase}};
    description.add_split({text::PatternDescription::kRegex, text::kClipPattern},
                          text::SplitBehavior::kRemoved, /*invert=*/true);
    description.model.word_suffix = "</w>";
  }
  description.add_byte_level_pre_tokenizer(/*add_prefix_space=*/false, /*use_regex=*/true);
}

legacy::PaddedTokenizer::Setup load(const Family& family, std::string_view vocab,
                                    std::string_view merges, std::string_view added_token,
                                    int64_t padding_length, std::string_view model_name) {
  if (padding_length != -1 && padding_length < 1) {
    ortx::fail("padding_length must be -1 or positive, not ", padding_length);
  }
  text::Description description;
  text::Vocabulary& vocabulary = description.model.vocabulary;
  vocabulary = legacy::json_vocabulary(vocab);
  text::Vocabulary added = read_added_tokens(added_token);
  read_merges(merges, description.model);
  add_special_tokens(family, vocabulary, added);
  description.model.unknown_token = family.unknown;
  std::vector<text::AddedToken> tokens;
  added.for_each([&](std::string_view token, uint32_t) {
    tokens.push_back({std::string(token), added.find(token)});
  });
  description.add_tokens(tokens);

  const std::string_view name = model_name.empty() ? family.name : model_name;
  const bool is_llama = &family == &kLlama, has_ends = name != "GPT2" && name != "CodeGen";
  describe_text_handling(is_llama, name == "CLIP", description);
  // A row of one token has room only for the end.
  const bool has_bos = is_llama || (has_ends && padding_length != 1);
  description.set_ends(has_bos ? vocabulary.find(family.bos) : kNoToken,
                       has_ends && !is_llama ? vocabulary.find(family.eos) : kNoToken);
  const int64_t pad_id = family.padding.empty() ? 0 : vocabulary.find(family.padding);
  return {std::move(description), pad_id, padding_length};
}

}  // namespace

// The four operators differ only in their family.
#define DEFINE_BPE_TOKENIZER(Name, family)                                                 \
  struct kernels::Name::State : legacy::PaddedTokenizer {                                  \
    using PaddedTokenizer::PaddedTokenizer;                                                \
  };                                                                                       \
  kernels::Name::Name(std::string_view vocab, std::string_view merges,                     \
                      std::string_view added_token, int64_t padding_length,                \
                      std::string_view model_name)                                         \
      : state(std::make_shared<State>(                                                     \
            load(family, vocab, merges, added_token, padding_length, model_name))) {}      \
  void kernels::Name::operator()(ortx::Context& context, ortx::Tensor<ortx::String> texts, \
                                 std::optional<bool> add_special_tokens,                   \
                                 ortx::Output<int64_t> ids, ortx::Output<int64_t> mask,    \
                                 ortx::Output<int64_t> offsets) const {                    \
    state->encode(context, texts, texts.shape(), add_special_tokens.value_or(true),        \
                  {ids, mask, offsets});                                                   \
  }

DEFINE_BPE_TOKENIZER(GPT2Tokenizer, kGpt2)
DEFINE_BPE_TOKENIZER(RobertaTokenizer, kRoberta)
DEFINE_BPE_TOKENIZER(CLIPTokenizer, kClip)
DEFINE_BPE_TOKENIZER(SpmTokenizer, kLlama)
