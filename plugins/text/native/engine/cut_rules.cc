// Whatever isn't known here to be safe gets no cuts, and is encoded whole.
#include "cut_rules.h"

#include "normalizer.h"
#include "pre_tokenizer.h"
#include "precompiled.h"
#include "sentencepiece_normalizer.h"

namespace text {
namespace {

// With or without the special tokens that it starts with.
bool is_clip_pattern(std::string_view pattern) {
  const std::string_view whole = kClipPattern;
  return pattern == whole || pattern == whole.substr(whole.find('\''));
}

bool is_one_character(std::string_view text) { return count_characters(text) == 1; }

bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// Follows the space that starts a chunk through the stages, until one is sure to split there.
class CutAnalysis {
 public:
  explicit CutAnalysis(const Description& description) : description_(description) {}

  CutRules run(const std::vector<AddedToken>& normalized_tokens) {
    const bool is_safe = description_.sentencepiece_rules
                             ? passes(*description_.sentencepiece_rules) && model_splits()
                             : passes_normalizers() && pre_tokenizers_or_model_split();
    const auto stays_in_chunk = [&](const AddedToken& token) {
      const char32_t mark = first_character(mark_);
      const std::string_view content = token.content;
      const std::string_view rest =
          content.substr(prefix_size(content, [&](char32_t c) { return c == ' ' || c == mark; }));
      return !token.single_word && !token.strip_right && !contains(rest, " ") &&
             !contains(rest, mark_);
    };
    if (!is_safe ||
        !std::all_of(normalized_tokens.begin(), normalized_tokens.end(), stays_in_chunk)) {
      return {};
    }
    rules_.at_spaces = true;
    rules_.at_punctuation &= keeps_punctuation_ && normalized_tokens.empty();
    rules_.checks_endings |= !normalized_tokens.empty();
    rules_.mark = first_character(mark_);
    for (const PreTokenizerStep& step : description_.pre_tokenizers) {
      if (step.prepend == PrependScheme::kFirst) rules_.start_matters = true;
    }
    return rules_;
  }

 private:
  enum class Effect { kSplits, kPasses, kUnknown };

  bool passes(const SentencePieceRules& rules) {
    mark_ = kSpaceMark;
    rules_.start_matters = true;
    return rules.escape_whitespace && !rules.whitespace_as_suffix &&
           SentencePieceNormalizer(rules).keeps_spaces();
  }

  bool passes_normalizers() {
    for (const NormalizerStep& step : description_.normalizers) {
      // Once spaces are marks, there is no telling what other steps make of them.
      if (mark_ != " " && step.kind != NormalizerStep::kPrepend) return false;
      composes_ |= step.kind == NormalizerStep::kNfc || step.kind == NormalizerStep::kNfkc;
      if (step.is_characterwise()) continue;
      keeps_punctuation_ = false;
      if (step.kind == NormalizerStep::kByteLevel) return false;
      if (step.kind == NormalizerStep::kReplace && !passes_replace(step)) return false;
      if (step.kind == NormalizerStep::kPrecompiled) {
        if (!precompiled_keeps_spaces(CharacterMap(step.text))) return false;
      } else {
        rules_.checks_endings = true;
      }
      if (step.kind == NormalizerStep::kPrepend || step.kind == NormalizerStep::kStripLeft) {
        rules_.start_matters = true;
      }
    }
    return true;
  }

  bool passes_replace(const NormalizerStep& step) {
    const std::string& pattern = step.pattern.text;
    const bool is_literal = step.pattern.kind == PatternDescription::kLiteral;
    if (is_literal && !pattern.empty() && !contains(pattern, " ")) return true;
    const bool takes_every_space = pattern == " " || (!is_literal && pattern == "\\s+");
    if (!takes_every_space && (is_literal || pattern != " {2,}")) return false;
    if (!is_one_character(step.text)) return false;
    mark_ = step.text;
    may_be_space_ = !takes_every_space || mark_ == " ";
    return true;
  }

  bool pre_tokenizers_or_model_split() {
    for (const PreTokenizerStep& step : description_.pre_tokenizers) {
      const Effect effect = step.kind == PreTokenizerStep::kSplit        ? effect_of_split(step)
                            : step.kind == PreTokenizerStep::kMarkSpaces ? effect_of_marking(step)
                                                                         : Effect::kUnknown;
      if (effect != Effect::kPasses) return effect == Effect::kSplits;
      rules_.checks_endings = true;
    }
    rules_.checks_endings = true;
    return description_.model.kind == ModelDescription::kBpe && is_only_mark() && model_splits();
  }

  bool is_only_mark() const { return mark_ == " " || !may_be_space_; }

  Effect effect_of_marking(const PreTokenizerStep& step) {
    if (mark_ != " " && mark_ != step.pattern.text) return Effect::kUnknown;
    keeps_punctuation_ = false;
    mark_ = step.pattern.text;
    may_be_space_ = mark_ == " ";
    return Effect::kPasses;
  }

  Effect effect_of_split(const PreTokenizerStep& step) {
    using namespace unicode_tables;
    const PatternDescription& pattern = step.pattern;
    const bool removes = step.behavior == SplitBehavior::kRemoved;
    const bool isolates = step.behavior == SplitBehavior::kIsolated;
    if (!is_only_mark()) return Effect::kUnknown;

    if (pattern.kind == PatternDescription::kLiteral && !step.invert) {
      if (pattern.text == " " && !may_be_space_) return Effect::kPasses;
      rules_.checks_endings = true;
      const bool starts_word =
          removes || isolates || step.behavior == SplitBehavior::kMergedWithNext;
      return pattern.text == mark_ && starts_word ? Effect::kSplits : Effect::kUnknown;
    }
    if (mark_ != " ") return Effect::kUnknown;

    if (pattern.kind == PatternDescription::kProperty && !step.invert) {
      if (pattern.properties == kWhitespace && removes) {
        // Composing can turn ASCII punctuation into a symbol: "=" and U+0338 are "≠".
        rules_.at_punctuation =
            !composes_ && starts_like_bert(&step, &description_.pre_tokenizers.back() + 1);
        return Effect::kSplits;
      }
      if (pattern.properties != kNumeric) keeps_punctuation_ = false;
      const bool passes = pattern.properties == kNumeric || pattern.properties == kPunctuation;
      return passes ? Effect::kPasses : Effect::kUnknown;
    }

    const bool keeps_only_matches = removes && step.invert;
    if (pattern.kind == PatternDescription::kWords && keeps_only_matches) return Effect::kSplits;
    if (pattern.kind != PatternDescription::kRegex) return Effect::kUnknown;
    if (known_pattern(pattern.text) && (isolates || keeps_only_matches)) {
      rules_.at_punctuation = rules_.checks_endings = true;
      return Effect::kSplits;
    }
    return is_clip_pattern(pattern.text) && keeps_only_matches ? Effect::kSplits : Effect::kUnknown;
  }

  // No token spans the start of a mark, but after the characters that this collects.
  bool model_splits() {
    const ModelDescription& model = description_.model;
    const uint32_t mark_id = model.vocabulary.find(mark_);
    if (mark_id == kNoToken || model.ignore_merges || !model.continuing_prefix.empty() ||
        !model.word_suffix.empty() || model.vocabulary.shares_ids()) {
      return false;
    }
    if (model.kind == ModelDescription::kBpe) {
      // An unknown character that is dropped lets its neighbours meet, and shifts later offsets.
      if (!model.unknown_token) return false;
    } else if (model.kind == ModelDescription::kSentencePieceWords ||
               model.piece_types[mark_id] != PieceType::kNormal) {
      return false;
    }
    bool is_spelt_plainly = true;
    std::vector<char32_t>& joined = rules_.joined_to_mark;
    model.vocabulary.for_each([&](std::string_view token, uint32_t) {
      for (size_t at = 1; (at = token.find(mark_, at)) != token.npos; ++at) {
        const std::string_view before = token.substr(0, at);
        joined.push_back(last_character(before));
        is_spelt_plainly &= !(contains(before, "<0x") && before.back() == '>') &&
                            !(model.unknown_token && ends_with(before, *model.unknown_token));
      }
    });
    std::sort(joined.begin(), joined.end());
    joined.erase(std::unique(joined.begin(), joined.end()), joined.end());
    return is_spelt_plainly;
  }

  const Description& description_;
  CutRules rules_;
  std::string mark_ = " ";
  bool may_be_space_ = true;
  bool keeps_punctuation_ = true;
  bool composes_ = false;
};

}  // namespace

bool CutRules::ends_firmly(std::string_view chunk) const {
  if (chunk.empty()) return false;
  const char32_t last = last_character(chunk);
  return last != mark && (last < 0x80 ? last > ' ' : !is_whitespace(last));
}

bool CutRules::model_cuts_after(std::string_view chunk) const {
  if (joined_to_mark.empty() || chunk.empty()) return true;
  return !std::binary_search(joined_to_mark.begin(), joined_to_mark.end(), last_character(chunk));
}

CutRules find_cut_rules(const Description& description,
                        const std::vector<AddedToken>& normalized_tokens) {
  return CutAnalysis(description).run(normalized_tokens);
}

}  // namespace text
