#include "tokenizer_json.h"

#include "components_json.h"

namespace text {
namespace {

void read_merges(Json merges, ModelDescription& model) {
  model.merges.reserve(merges.size());
  merges.for_each_item([&](Json merge) {
    if (merge.is_array()) {
      if (merge.size() != 2) merge.refuse("pairs of tokens");
      return model.add_merge(merge[0].text(), merge[1].text());
    }
    const std::string_view line = merge.text();
    if (starts_with(line, "#version")) return;
    if (!model.add_merge_line(line)) merge.refuse("two tokens and one space each");
  });
}

void read_bpe(Json json, ModelDescription& model) {
  if (json.has("dropout") && json["dropout"].real() != 0) {
    ortx::fail(
        "BPE dropout is not supported, since it makes ids random; set model.dropout to null");
  }
  if (json.has("unk_token")) model.unknown_token = json["unk_token"].string();
  model.continuing_prefix = json["continuing_subword_prefix"].string_or("");
  model.word_suffix = json["end_of_word_suffix"].string_or("");
  model.fuse_unknown = json["fuse_unk"].boolean_or(false);
  model.byte_fallback = json["byte_fallback"].boolean_or(false);
  model.ignore_merges = json["ignore_merges"].boolean_or(false);
  read_vocabulary(json["vocab"], model.vocabulary);
  read_merges(json["merges"], model);
}

void read_unigram(Json json, ModelDescription& model) {
  model.vocabulary.reserve(json["vocab"].size());
  json["vocab"].for_each_item([&](Json entry) {
    model.vocabulary.add(entry[0].text(), model.scores.size());
    model.scores.push_back(entry[1].real());
  });
  model.byte_fallback = json["byte_fallback"].boolean_or(false);
  if (!json.has("unk_id")) return;
  if (json["unk_id"].natural() >= model.scores.size()) json["unk_id"].refuse("in the vocabulary");
  model.unknown_id = static_cast<uint32_t>(json["unk_id"].natural());
}

void read_model(Json json, ModelDescription& model) {
  const std::string type = json["type"].string_or(json.has("merges")         ? "BPE"
                                                  : json["vocab"].is_array() ? "Unigram"
                                                  : json.has("max_input_chars_per_word") &&
                                                          json.has("continuing_subword_prefix")
                                                      ? "WordPiece"
                                                      : "WordLevel");
  if (type == "BPE") return read_bpe(json, model);
  if (type == "Unigram") {
    model.kind = ModelDescription::kUnigram;
    return read_unigram(json, model);
  }
  if (type == "WordPiece") {
    model.kind = ModelDescription::kWordPiece;
    model.continuing_prefix = json["continuing_subword_prefix"].string();
    model.max_word_characters = json["max_input_chars_per_word"].natural();
  } else if (type == "WordLevel") {
    model.kind = ModelDescription::kWordLevel;
  } else {
    refuse_component("model", type);
  }
  model.unknown_token = json["unk_token"].string();
  read_vocabulary(json["vocab"], model.vocabulary);
}

// tokenizers ignores the ids that the file gives, and numbers the tokens again.
std::vector<AddedToken> read_added_tokens(Json json) {
  std::vector<AddedToken> tokens;
  json.for_each_item([&](Json token) {
    token["id"].natural();
    tokens.push_back({token["content"].string(), kNoToken, token["special"].boolean(),
                      token["normalized"].boolean(), token["single_word"].boolean(),
                      token["lstrip"].boolean(), token["rstrip"].boolean()});
  });
  return tokens;
}

}  // namespace

void read_vocabulary(Json tokens, Vocabulary& vocabulary) {
  vocabulary.reserve(tokens.size());
  tokens.for_each_field(
      [&](std::string_view token, Json id) { vocabulary.add(token, id.natural()); });
  if (vocabulary.size() == tokens.size()) return;
  // A token that is listed again gives up its earlier id.
  Vocabulary distinct;
  vocabulary.for_each([&](std::string_view token, uint32_t id) {
    if (vocabulary.find(token) == id) distinct.add(token, id);
  });
  vocabulary = std::move(distinct);
}

Description read_tokenizer_json(std::string_view text) {
  const JsonDocument document(text, "the tokenizer.json");
  const Json json = document.root();
  if (json["version"].string_or("1.0") != "1.0") json["version"].refuse("\"1.0\"");
  Description description;
  read_components(json, description);
  read_model(json["model"], description.model);
  if (json.has("added_tokens")) description.add_tokens(read_added_tokens(json["added_tokens"]));
  return description;
}

}  // namespace text
