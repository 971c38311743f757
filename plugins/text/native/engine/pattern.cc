#include "pattern.h"

#include "regex/oniguruma.h"

namespace text {

Pattern::Pattern(const PatternDescription& description)
    : description_(description), properties_(unicode_tables::properties()) {
  if (description.kind != PatternDescription::kRegex) return;
  known_ = known_pattern(description.text);
  if (!known_) regex_ = ortx::regex::compile_oniguruma(description.text);
}

void Pattern::find_all(std::string_view text, Matchers& matchers, Buffer<Range>& matches) const {
  if (known_) return known_(text, matches);
  if (regex_) return find_regex(text, matchers, matches);
  if (description_.kind == PatternDescription::kLiteral) return find_literal(text, matches);

  using namespace unicode_tables;
  const bool finds_words = description_.kind == PatternDescription::kWords;
  uint16_t previous = kWhitespace;
  for (const char* at = text.data(); at < text.data() + text.size();) {
    const size_t begin = at - text.data();
    const uint16_t found = properties_[next_character(at)];
    const Range character = range(begin, at - text.data());
    if (!finds_words) {
      if (found & description_.properties) matches.push(character);
    } else if (!(found & kWhitespace)) {
      if ((found ^ previous) & (kWord | kWhitespace)) matches.push(character);
      matches.back().end = character.end;
    }
    previous = found;
  }
}

void Pattern::find_literal(std::string_view text, Buffer<Range>& matches) const {
  const std::string_view literal = description_.text;
  for (size_t at = 0; (at = text.find(literal, at)) != text.npos;) {
    matches.push(range(at, at + literal.size()));
    if (at == text.size()) break;
    at += literal.empty() ? character_size(text[at]) : literal.size();
  }
}

void Pattern::find_regex(std::string_view text, Matchers& matchers, Buffer<Range>& matches) const {
  auto entry = std::find_if(matchers.begin(), matchers.end(),
                            [&](const auto& entry) { return entry.first == this; });
  if (entry == matchers.end()) {
    entry = matchers.emplace(entry, this, std::make_unique<ortx::regex::Matcher>(*regex_));
  }
  ortx::regex::for_each_oniguruma_match(
      *entry->second, text, [&](size_t begin, size_t end) { matches.push(range(begin, end)); });
}

}  // namespace text
