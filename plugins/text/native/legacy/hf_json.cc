// The tokenizer that takes a tokenizer.json with its tokenizer_config.json.
#include "engine/tokenizer_json.h"
#include "operators.h"
#include "padded_tokenizer.h"

namespace {

using text::kNoToken;

std::optional<std::string_view> token_name(text::Json config, const char* key) {
  const text::Json name = config[key].is_object() ? config[key]["content"] : config[key];
  return name.is_string() ? std::optional(name.text()) : std::nullopt;
}

uint32_t added_id(const text::Description& description, std::optional<std::string_view> name) {
  for (const text::AddedToken& token : description.added_tokens) {
    if (token.content == name) return token.id;
  }
  return kNoToken;
}

uint32_t id_of(const text::Description& description, std::optional<std::string_view> name) {
  const uint32_t id = added_id(description, name);
  return id == kNoToken && name ? description.model.vocabulary.find(*name) : id;
}

legacy::PaddedTokenizer::Setup load(std::string_view file, std::string_view config_file) {
  text::Description description = text::read_tokenizer_json(file);
  const text::JsonDocument document(config_file, "tokenizer_config");
  const text::Json config = document.root();
  if (!config.is_object()) ortx::fail("tokenizer_config must be a JSON object");
  const auto bos = token_name(config, "bos_token"), eos = token_name(config, "eos_token");
  const auto padding = token_name(config, "pad_token");

  const text::ModelDescription& model = description.model;
  const bool is_unigram = model.kind == text::ModelDescription::kUnigram;
  const bool is_llama = model.kind == text::ModelDescription::kBpe && model.byte_fallback;
  const bool add_bos = config["add_bos_token"].boolean_or(false) && !is_unigram;
  const bool add_eos = config["add_eos_token"].boolean_or(false) && !is_unigram;
  const auto special = [&](const char* key, std::optional<std::string_view> name) {
    const uint32_t id = id_of(description, name);
    if (id == kNoToken) {
      ortx::fail("add_", key, " is true, but tokenizer_config has no ", key, " that is a token");
    }
    return id;
  };
  if (add_bos || add_eos) {
    description.set_ends(add_bos ? special("bos_token", bos) : kNoToken,
                         add_eos && !is_llama ? special("eos_token", eos) : kNoToken);
  }
  const bool bans_eos = is_llama && eos != bos && !add_bos;
  const uint32_t banned_id = bans_eos ? id_of(description, eos) : kNoToken;
  const uint32_t pad_id = padding == bos || padding == eos ? 0 : added_id(description, padding);
  return {std::move(description), pad_id == kNoToken ? 0 : pad_id, -1, banned_id};
}

}  // namespace

struct kernels::HfJsonTokenizer::State : legacy::PaddedTokenizer {
  using PaddedTokenizer::PaddedTokenizer;
};

kernels::HfJsonTokenizer::HfJsonTokenizer(std::string_view tokenizer_vocab,
                                          std::string_view tokenizer_config)
    : state(std::make_shared<State>(load(tokenizer_vocab, tokenizer_config))) {}

void kernels::HfJsonTokenizer::operator()(ortx::Context& context, ortx::Tensor<ortx::String> texts,
                                          ortx::Output<int64_t> ids, ortx::Output<int64_t> mask,
                                          ortx::Output<int64_t> offsets) const {
  const bool is_unigram = state->description().model.kind == text::ModelDescription::kUnigram;
  const bool drops_axis = is_unigram && texts.rank() == 1 && texts.size() == 1;
  state->encode(context, texts, drops_axis ? ortx::Shape() : texts.shape(), true,
                {ids, mask, offsets});
}
