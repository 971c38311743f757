#include "precompiled.h"

#include <vector>

#include "unicode_tables.h"

namespace text {
namespace {

constexpr size_t kLongestCluster = 5;

// Calls replace(part, replacement) in order for each part of the text that has a rule.
template <typename Replace>
void for_each_rule(const CharacterMap& map, std::string_view text, Replace&& replace) {
  const auto& classes = unicode_tables::grapheme_classes();
  const auto apply = [&](size_t begin, size_t end) {
    const CharacterMap::Rule rule = map.shortest(slice(text, range(begin, end)));
    if (rule.size > 0) replace(range(begin, end), rule.replacement);
    return rule.size > 0;
  };
  // Rules are rare, so clusters are only worked out near one, from a sure boundary.
  size_t boundary = 0;
  for (size_t i = 0; i < text.size();) {
    if (map.shortest({text.data() + i, std::min(text.size() - i, kLongestCluster)}).size == 0) {
      i += character_size(text[i]);
      continue;
    }
    const auto is_plain = [&](char32_t c) {
      return classes[c] == ortx::unicode::GraphemeClass::kOther;
    };
    size_t begin = i;
    while (begin > boundary && !(is_plain(first_character(text.substr(begin))) &&
                                 is_plain(last_character(text.substr(0, begin))))) {
      while (ortx::utf8::is_continuation(text[--begin])) continue;
    }
    while ((boundary = ortx::unicode::grapheme_end(classes, text, begin)) <= i) begin = boundary;
    if (boundary - begin > kLongestCluster || !apply(begin, boundary)) {
      for (; i < boundary; i += character_size(text[i])) apply(i, i + character_size(text[i]));
    }
    i = boundary;
  }
}

// tokenizers notes for each character that it writes whether it replaces one (0), is new (1), or
// also removes n more (-n). What is removed before any is written goes unnoted.
bool align(const CharacterMap& map, const TextView& text, AlignedText& out) {
  std::vector<int> changes;
  bool slipped = false;
  size_t done = 0;
  const auto keep_until = [&](size_t end) {
    changes.resize(changes.size() + count_characters(slice(text.bytes, range(done, end))));
  };
  for_each_rule(map, text.bytes, [&](Range part, std::string_view replacement) {
    keep_until(part.begin);
    done = part.end;
    const size_t old_count = count_characters(slice(text.bytes, part));
    const size_t new_count = count_characters(replacement);
    for (size_t i = 0; i < new_count; ++i) changes.push_back(i >= old_count);
    if (changes.empty()) {
      slipped = true;
    } else if (new_count < old_count) {
      changes.back() -= static_cast<int>(old_count - new_count);
    }
  });
  keep_until(text.bytes.size());

  size_t source = 0;
  for (int change : changes) {
    const Range origin = text.origins[change > 0 ? source - 1 : source];
    out.origins.fill(character_size(out.bytes[out.origins.size()]), origin);
    for (; change <= 0; ++change) source += character_size(text.bytes[source]);
  }
  return slipped;
}

}  // namespace

PrecompiledResult apply_precompiled(const CharacterMap& map, const TextView& text,
                                    AlignedText& out) {
  size_t done = 0;
  for_each_rule(map, text.bytes, [&](Range part, std::string_view replacement) {
    out.bytes.append(slice(text.bytes, range(done, part.begin)));
    out.bytes.append(replacement);
    check_growth(text.bytes.size(), out.bytes.size());
    done = part.end;
  });
  if (done == 0) return {false, false};
  out.bytes.append(text.bytes.substr(done));
  return {true, text.origins && align(map, text, out)};
}

bool precompiled_keeps_spaces(const CharacterMap& map) {
  const auto& classes = unicode_tables::grapheme_classes();
  // A cluster that such a character starts takes in the space after it.
  for (char32_t c = 0; c < 0x20000; ++c) {
    if (classes[c] != ortx::unicode::GraphemeClass::kPrepend) continue;
    if (map.shortest(ortx::utf8::from_code_points({&c, 1})).size > 0) return false;
  }
  return !map.any_rule_reads(' ');
}

}  // namespace text
