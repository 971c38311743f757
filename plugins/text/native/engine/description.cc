#include "description.h"

#include <ortx/error.h>

#include <algorithm>

#include "known_patterns.h"
#include "size_limits.h"
#include "unicode_tables.h"

namespace text {

void ModelDescription::add_merge(std::string_view left, std::string_view right) {
  if (merges.size() >= kMaxTokens - 1) ortx::fail("there are over ", kMaxTokens - 1, " merges");
  const auto id_of = [&](std::string_view token) {
    const uint32_t id = vocabulary.find(token);
    if (id == kNoToken) {
      ortx::fail("merge ", merges.size() + 1, " needs the token '", token,
                 "', which is not in the vocabulary; use the merges and vocabulary of one model");
    }
    return id;
  };
  std::string merged(left);
  merged += right.substr(std::min(right.size(), continuing_prefix.size()));
  merges.push_back({id_of(left), id_of(right), id_of(merged)});
}

bool ModelDescription::add_merge_line(std::string_view line) {
  const size_t space = line.find(' ');
  if (space == line.npos || line.rfind(' ') != space) return false;
  add_merge(line.substr(0, space), line.substr(space + 1));
  return true;
}

void Description::add_bert_normalizer(bool clean_text, bool pad_chinese, bool strip_accents,
                                      bool lowercase) {
  if (clean_text) normalizers.push_back({NormalizerStep::kBertCleanText});
  if (pad_chinese) normalizers.push_back({NormalizerStep::kBertPadChinese});
  if (strip_accents) {
    normalizers.push_back({NormalizerStep::kNfd});
    normalizers.push_back({NormalizerStep::kBertStripMarks});
  }
  if (lowercase) normalizers.push_back({NormalizerStep::kLowercase});
}

void Description::add_split(PatternDescription pattern, SplitBehavior behavior, bool invert) {
  pre_tokenizers.push_back({PreTokenizerStep::kSplit, std::move(pattern), behavior, invert});
}

void Description::add_bert_pre_tokenizer() {
  using namespace unicode_tables;
  add_split({PatternDescription::kProperty, "", kWhitespace}, SplitBehavior::kRemoved);
  add_split({PatternDescription::kProperty, "", kPunctuation}, SplitBehavior::kIsolated);
}

void Description::add_byte_level_pre_tokenizer(bool add_prefix_space, bool use_regex) {
  if (add_prefix_space) add_metaspace_pre_tokenizer(" ", PrependScheme::kAlways, false);
  if (use_regex) add_split({PatternDescription::kRegex, kGpt2Pattern}, SplitBehavior::kIsolated);
  pre_tokenizers.push_back({PreTokenizerStep::kByteLevel});
}

void Description::add_metaspace_pre_tokenizer(const std::string& mark, PrependScheme prepend,
                                              bool split) {
  const PatternDescription pattern = {PatternDescription::kLiteral, mark};
  pre_tokenizers.push_back({PreTokenizerStep::kMarkSpaces, pattern});
  pre_tokenizers.back().prepend = prepend;
  if (split) add_split(pattern, SplitBehavior::kMergedWithNext);
}

void Description::set_ends(uint32_t bos, uint32_t eos) {
  PostProcessorStep step = {PostProcessorStep::kTemplate};
  for (const TemplateItem::Kind kind : {TemplateItem::kFirst, TemplateItem::kSecond}) {
    step.single = step.pair;
    if (bos != kNoToken) step.pair.push_back({TemplateItem::kSpecial, kind, {bos}});
    step.pair.push_back({kind, kind});
    if (eos != kNoToken) step.pair.push_back({TemplateItem::kSpecial, kind, {eos}});
  }
  post_processors = {step};
}

void Description::add_tokens(const std::vector<AddedToken>& tokens) {
  Vocabulary places;
  // Unigram's list of pieces counts in full, even if it repeats one.
  auto next_id = static_cast<uint32_t>(std::max(model.vocabulary.size(), model.scores.size()));
  for (size_t i = 0; i < added_tokens.size(); ++i) {
    places.add(added_tokens[i].content, i);
    next_id = std::max(next_id, added_tokens[i].id + 1);
  }
  for (AddedToken token : tokens) {
    if (token.content.empty()) continue;
    if (const uint32_t place = places.find(token.content); place != kNoToken) {
      token.id = added_tokens[place].id;
      token.special |= added_tokens[place].special;
      added_tokens[place] = token;
      continue;
    }
    if (token.id == kNoToken) {
      token.id = model.vocabulary.find(token.content);
      if (token.id == kNoToken) token.id = next_id++;
    } else {
      next_id = std::max(next_id, token.id + 1);
    }
    if (token.id >= kMaxTokens) {
      ortx::fail("ids must be below ", kMaxTokens, ", but '", token.content, "' has ", token.id);
    }
    places.add(token.content, added_tokens.size());
    added_tokens.push_back(token);
  }
}

}  // namespace text
