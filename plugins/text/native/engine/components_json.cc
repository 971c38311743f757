#include "components_json.h"

#include "base64.h"
#include "size_limits.h"
#include "unicode_tables.h"

namespace text {
namespace {

template <typename Value>
using Names = std::initializer_list<std::pair<std::string_view, Value>>;

template <typename Value>
std::optional<Value> look_up(std::string_view name, Names<Value> names) {
  for (const auto& entry : names) {
    if (entry.first == name) return entry.second;
  }
  return std::nullopt;
}

// Old files leave out the type, which tokenizers then tells by a field.
std::string_view type_of(Json json, Names<const char*> types_by_field) {
  if (json.has("type")) return json["type"].text();
  for (const auto& [field, type] : types_by_field) {
    if (json.has(field.data())) return type;
  }
  json["type"].refuse("the name of a component");
}

std::string character(Json json) {
  if (count_characters(json.text()) != 1) json.refuse("one character");
  return json.string();
}

void require_short(Json list) {
  if (list.size() > kMaxComponents) list.refuse(ortx::concat("at most ", kMaxComponents, " long"));
}

uint32_t id(Json json) {
  if (json.natural() > UINT32_MAX) json.refuse("below 2^32");
  return static_cast<uint32_t>(json.natural());
}

PatternDescription pattern(Json json) {
  if (json.has("Regex")) return {PatternDescription::kRegex, json["Regex"].string()};
  return {PatternDescription::kLiteral, json["String"].string()};
}

PatternDescription property(uint16_t properties) {
  return {PatternDescription::kProperty, "", properties};
}

SplitBehavior behavior(Json json) {
  const auto found = look_up<SplitBehavior>(
      json.text(), {{"Removed", SplitBehavior::kRemoved},
                    {"Isolated", SplitBehavior::kIsolated},
                    {"MergedWithPrevious", SplitBehavior::kMergedWithPrevious},
                    {"MergedWithNext", SplitBehavior::kMergedWithNext},
                    {"Contiguous", SplitBehavior::kContiguous}});
  if (!found) refuse_component("split behavior", json.text());
  return *found;
}

PrependScheme prepend_scheme(Json metaspace) {
  const std::string name = metaspace["prepend_scheme"].string_or("always");
  const auto found = look_up<PrependScheme>(name, {{"always", PrependScheme::kAlways},
                                                   {"first", PrependScheme::kFirst},
                                                   {"never", PrependScheme::kNever}});
  if (!found) refuse_component("prepend scheme", name);
  if (!metaspace["add_prefix_space"].boolean_or(true) && name != "never") {
    metaspace["prepend_scheme"].refuse("\"never\" if add_prefix_space is false");
  }
  return *found;
}

std::vector<TemplateItem> template_items(Json pieces, Json special_tokens) {
  std::vector<TemplateItem> items;
  require_short(pieces);
  pieces.for_each_item([&](Json piece) {
    const bool is_special = piece.has("SpecialToken");
    const Json fields = piece[is_special ? "SpecialToken" : "Sequence"];
    const std::string name = fields["id"].string();
    if (!is_special && name != "A" && name != "B") fields["id"].refuse("A or B");
    TemplateItem& item = items.emplace_back();
    item.kind = is_special    ? TemplateItem::kSpecial
                : name == "A" ? TemplateItem::kFirst
                              : TemplateItem::kSecond;
    item.type_id = id(fields["type_id"]);
    if (!is_special) return;
    const Json ids = special_tokens[name.c_str()]["ids"];
    require_short(ids);
    ids.for_each_item([&](Json each) { item.ids.push_back(id(each)); });
  });
  return items;
}

class ComponentReader {
 public:
  explicit ComponentReader(Description& description) : description_(description) {}

  void normalizer(Json json) {
    using Step = NormalizerStep;
    std::vector<Step>& steps = description_.normalizers;
    const std::string_view type = type_of(json, {{"clean_text", "BertNormalizer"},
                                                 {"strip_left", "Strip"},
                                                 {"normalizers", "Sequence"},
                                                 {"prepend", "Prepend"}});
    const auto plain = look_up<Step::Kind>(type, {{"NFC", Step::kNfc},
                                                  {"NFD", Step::kNfd},
                                                  {"NFKC", Step::kNfkc},
                                                  {"NFKD", Step::kNfkd},
                                                  {"Lowercase", Step::kLowercase},
                                                  {"StripAccents", Step::kStripMarks},
                                                  {"Nmt", Step::kNmt},
                                                  {"ByteLevel", Step::kByteLevel}});
    if (plain) {
      steps.push_back({*plain});
    } else if (type == "Sequence") {
      sequence(json["normalizers"], &ComponentReader::normalizer);
    } else if (type == "BertNormalizer" || type == "Bert") {
      const bool lowercase = json["lowercase"].boolean();
      description_.add_bert_normalizer(json["clean_text"].boolean(),
                                       json["handle_chinese_chars"].boolean(),
                                       json["strip_accents"].boolean_or(lowercase), lowercase);
    } else if (type == "Strip") {
      if (json["strip_left"].boolean()) steps.push_back({Step::kStripLeft});
      if (json["strip_right"].boolean()) steps.push_back({Step::kStripRight});
    } else if (type == "Prepend") {
      // In tokenizers it damages the alignment, which later steps turn into other ids.
      if (json["prepend"].text().empty()) {
        ortx::fail("a Prepend of the empty string is not supported; remove that normalizer");
      }
      steps.push_back({Step::kPrepend, json["prepend"].string()});
    } else if (type == "Replace") {
      steps.push_back({Step::kReplace, json["content"].string(), pattern(json["pattern"])});
    } else if (type == "Precompiled") {
      const std::optional<std::string> map = decode_base64(json["precompiled_charsmap"].text());
      if (!map || map->empty()) json["precompiled_charsmap"].refuse("a character map in base64");
      steps.push_back({Step::kPrecompiled, *map});
    } else {
      refuse_component("normalizer", type);
    }
  }

  void pre_tokenizer(Json json) {
    using namespace unicode_tables;
    Description& out = description_;
    const std::string_view type = json["type"].text();
    if (type == "Sequence") {
      sequence(json["pretokenizers"], &ComponentReader::pre_tokenizer);
    } else if (type == "BertPreTokenizer") {
      out.add_bert_pre_tokenizer();
    } else if (type == "ByteLevel") {
      out.add_byte_level_pre_tokenizer(json["add_prefix_space"].boolean(),
                                       json["use_regex"].boolean_or(true));
    } else if (type == "Metaspace") {
      out.add_metaspace_pre_tokenizer(character(json["replacement"]), prepend_scheme(json),
                                      json["split"].boolean_or(true));
    } else if (type == "Split") {
      out.add_split(pattern(json["pattern"]), behavior(json["behavior"]), json["invert"].boolean());
    } else if (type == "Whitespace") {
      out.add_split({PatternDescription::kWords}, SplitBehavior::kRemoved, true);
    } else if (type == "WhitespaceSplit") {
      out.add_split(property(kWhitespace), SplitBehavior::kRemoved);
    } else if (type == "CharDelimiterSplit") {
      out.add_split({PatternDescription::kLiteral, character(json["delimiter"])},
                    SplitBehavior::kRemoved);
    } else if (type == "Punctuation") {
      out.add_split(property(kPunctuation),
                    json.has("behavior") ? behavior(json["behavior"]) : SplitBehavior::kIsolated);
    } else if (type == "Digits") {
      out.add_split(property(kNumeric), json["individual_digits"].boolean()
                                            ? SplitBehavior::kIsolated
                                            : SplitBehavior::kContiguous);
    } else if (type == "UnicodeScripts") {
      out.pre_tokenizers.push_back({PreTokenizerStep::kScripts});
    } else if (type == "FixedLength") {
      out.pre_tokenizers.push_back({PreTokenizerStep::kFixedLength});
      out.pre_tokenizers.back().length = json.has("length") ? json["length"].natural() : 5;
      if (out.pre_tokenizers.back().length == 0) json["length"].refuse("above 0");
    } else {
      refuse_component("pre-tokenizer", type);
    }
  }

  void post_processor(Json json) {
    using Step = PostProcessorStep;
    std::vector<Step>& steps = description_.post_processors;
    const std::string_view type =
        type_of(json, {{"sep", "BertProcessing"}, {"single", "TemplateProcessing"}});
    // tokenizers tells these two apart by their fields, whatever the type says.
    const bool has_ends = type == "BertProcessing" || type == "RobertaProcessing";
    const bool is_roberta = has_ends && json.has("trim_offsets") && json.has("add_prefix_space");
    if ((is_roberta || type == "ByteLevel") && json["trim_offsets"].boolean()) {
      steps.push_back({Step::kTrimOffsets, 0, 0, json["add_prefix_space"].boolean()});
    }
    if (has_ends) {
      steps.push_back(
          {is_roberta ? Step::kRoberta : Step::kBert, id(json["cls"][1]), id(json["sep"][1])});
    } else if (type == "TemplateProcessing") {
      steps.push_back({Step::kTemplate});
      steps.back().single = template_items(json["single"], json["special_tokens"]);
      steps.back().pair = template_items(json["pair"], json["special_tokens"]);
    } else if (type == "Sequence") {
      sequence(json["processors"], &ComponentReader::post_processor);
    } else if (type != "ByteLevel") {
      refuse_component("post-processor", type);
    }
  }

  void decoder(Json json) {
    using Step = DecoderStep;
    std::vector<Step>& steps = description_.decoders;
    const auto add = [&](Step::Kind kind, std::string_view text, bool flag = false) {
      steps.push_back({kind, std::string(text)});
      steps.back().flag = flag;
    };
    const std::string_view type = json["type"].text();
    const auto plain = look_up<Step::Kind>(type, {{"ByteLevel", Step::kByteLevel},
                                                  {"ByteFallback", Step::kByteFallback},
                                                  {"Fuse", Step::kFuse}});
    if (plain) {
      steps.push_back({*plain});
    } else if (type == "Sequence") {
      sequence(json["decoders"], &ComponentReader::decoder);
    } else if (type == "Replace") {
      steps.push_back({Step::kReplace, json["content"].string(), pattern(json["pattern"])});
    } else if (type == "Strip") {
      add(Step::kStrip, character(json["content"]));
      steps.back().start = json["start"].natural();
      steps.back().stop = json["stop"].natural();
    } else if (type == "Metaspace") {
      add(Step::kMetaspace, character(json["replacement"]),
          prepend_scheme(json) != PrependScheme::kNever);
    } else if (type == "WordPiece") {
      add(Step::kWordPiece, json["prefix"].text(), json["cleanup"].boolean());
    } else if (type == "BPEDecoder") {
      add(Step::kBpeSuffix, json["suffix"].text());
    } else if (type == "CTC") {
      add(Step::kCtc, json["pad_token"].text(), json["cleanup"].boolean());
      steps.back().pattern.text = json["word_delimiter_token"].text();
    } else {
      refuse_component("decoder", type);
    }
  }

 private:
  void sequence(Json list, void (ComponentReader::*read)(Json)) {
    list.for_each_item([&](Json item) {
      if (++count_ > kMaxComponents) {
        ortx::fail("the tokenizer.json has over ", kMaxComponents, " components in Sequences");
      }
      (this->*read)(item);
    });
  }

  Description& description_;
  size_t count_ = 0;
};

}  // namespace

void refuse_component(const char* role, std::string_view type) {
  ortx::fail("the tokenizer.json has the ", role, " '", type,
             "', which tokenizers 0.23 lacks and so ortx does not support");
}

void read_components(Json root, Description& description) {
  ComponentReader reader(description);
  if (root.has("normalizer")) reader.normalizer(root["normalizer"]);
  if (root.has("pre_tokenizer")) reader.pre_tokenizer(root["pre_tokenizer"]);
  if (root.has("post_processor")) reader.post_processor(root["post_processor"]);
  if (root.has("decoder")) {
    reader.decoder(root["decoder"]);
  } else {
    description.decoders.push_back({DecoderStep::kJoinWithSpaces});
  }
}

}  // namespace text
