// SentencePiece's precompiled normalisation rules: a darts-clone trie, then the replacements.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace text {

class CharacterMap {
 public:
  struct Rule {
    size_t size;  // Of the text that it replaces; 0 if there is no rule.
    const char* replacement;
  };

  // An empty blob has no rules.
  explicit CharacterMap(std::string_view blob);

  // Among the rules for prefixes of `text`.
  Rule longest(std::string_view text) const { return find<false>(text); }
  Rule shortest(std::string_view text) const { return find<true>(text); }

  bool any_rule_reads(char byte) const;

 private:
  static constexpr size_t kLongestRule = 256;

  static uint32_t label(uint32_t unit) { return unit & 0x800000FF; }
  static uint32_t offset(uint32_t unit) { return unit >> 10 << (unit >> 6 & 8); }
  static bool has_leaf(uint32_t unit) { return unit >> 8 & 1; }
  static uint32_t value(uint32_t unit) { return unit & 0x7FFFFFFF; }

  template <bool kShortest>
  Rule find(std::string_view text) const {
    Rule rule = {0, nullptr};
    uint32_t position = offset(units_[0]);
    for (size_t i = 0; i < text.size() && i < kLongestRule; ++i) {
      const auto byte = static_cast<uint8_t>(text[i]);
      const uint32_t unit = units_[position ^= byte];
      if (label(unit) != byte || byte == 0) break;
      position ^= offset(unit);
      if (!has_leaf(unit)) continue;
      rule = {i + 1, replacements_.data() + value(units_[position])};
      if (kShortest) break;
    }
    return rule;
  }

  bool is_sound() const;

  std::vector<uint32_t> units_;
  std::string replacements_;  // UTF-8, each ended by NUL.
};

}  // namespace text
