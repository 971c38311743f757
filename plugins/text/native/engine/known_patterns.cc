#include "known_patterns.h"

#include <array>
#include <string>

#include "unicode_tables.h"

namespace text {
namespace {

// Each character has exactly one of the first five.
enum Class : uint8_t {
  kLetter = 1,
  kNumber = 2,
  kSpace = 4,
  kMark = 8,
  kSymbol = 16,
  kNewline = 32,
  kUpperLike = 64,   // [\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]
  kLowerLike = 128,  // [\p{Ll}\p{Lm}\p{Lo}\p{M}]
};

uint8_t classify(char32_t character) {
  using ortx::unicode::Category;
  const Category category = unicode_tables::categories()[character];
  if (category == Category::Ll) return kLetter | kLowerLike;
  if (category == Category::Lu || category == Category::Lt) return kLetter | kUpperLike;
  if (is_letter(category)) return kLetter | kUpperLike | kLowerLike;
  if (is_mark(category)) return kMark | kUpperLike | kLowerLike;
  if (is_number(category)) return kNumber;
  if (character == '\r' || character == '\n') return kSpace | kNewline;
  return unicode_tables::properties()[character] & unicode_tables::kWhitespace ? kSpace : kSymbol;
}

struct ClassTable {
  ClassTable() {
    for (char32_t c = 0; c < classes.size(); ++c) classes[c] = classify(c);
  }
  std::array<uint8_t, 0x10000> classes;
};

// Each method takes a position and returns where its part of a pattern ends.
class Scanner {
 public:
  using At = const char*;

  explicit Scanner(std::string_view text) : end_(text.data() + text.size()) {
    static const ClassTable table;
    classes_ = table.classes.data();
  }

  At gpt2(At at) const {
    if (const At end = contraction(at, false); end != at) return end;
    const At word = at + (*at == ' ' && at + 1 < end_);
    At next = word;
    const uint8_t first = take(next);
    if (first & kSpace) return spaces(at);
    return run(next, first & (kLetter | kNumber) ? first & (kLetter | kNumber) : kMark | kSymbol);
  }

  template <int kDigits, uint8_t kWord>
  At llama3(At at) const {
    if (const At end = contraction(at, true); end != at) return end;
    At next = at;
    const uint8_t first = take(next);
    if (first & kWord) return run(next, kWord);
    if (first & kNumber) return digits(next, kDigits - 1);
    if (!(first & kNewline)) {
      if (const At end = run(next, kWord); end != next) return end;
    }
    return symbols_or_spaces(at, (kMark | kSymbol) & ~kWord, '\n');
  }

  template <int kDigits, bool kContractions>
  At o200k(At at) const {
    At next = at;
    const uint8_t first = take(next);
    if (first & kNumber) return digits(next, kDigits - 1);
    const bool may_be_prefix = !(first & (kLetter | kNewline));
    At end = may_be_prefix ? lower_word(next) : nullptr;
    if (!end) end = lower_word(at);
    if (!end && may_be_prefix) end = upper_word(next);
    if (!end) end = upper_word(at);
    if (!end) return symbols_or_spaces(at, kMark | kSymbol, '/');
    return kContractions ? contraction(end, true) : end;
  }

 private:
  // Steps past a character and returns its class.
  uint8_t take(At& at) const {
    const char32_t character = next_character(at);
    return character < 0x10000 ? classes_[character] : classify(character);
  }

  At run(At at, uint8_t wanted) const {
    for (At next = at; at < end_ && take(next) & wanted;) at = next;
    return at;
  }

  At digits(At at, int most) const {
    for (At next = at; most-- > 0 && at < end_ && take(next) & kNumber;) at = next;
    return at;
  }

  // ('s|'t|'re|'ve|'m|'ll|'d)?
  At contraction(At at, bool ignore_case) const {
    if (end_ - at < 2 || *at != '\'') return at;
    const char fold = ignore_case ? 0x20 : 0;
    const char first = at[1] | fold;
    if (first == 's' || first == 't' || first == 'm' || first == 'd') return at + 2;
    if (end_ - at < 3) return at;
    const char second = at[2] | fold;
    const bool is_long_s = ignore_case && std::string_view(at + 1, 2) == "\xC5\xBF";
    const bool is_pair =
        first == 'l' ? second == 'l' : (first == 'r' || first == 'v') && second == 'e';
    return is_pair || is_long_s ? at + 3 : at;
  }

  // \s+(?!\S)|\s+
  At spaces(At at) const {
    const At end = run(at, kSpace);
    if (end == end_) return end;
    At last = end - 1;
    while (ortx::utf8::is_continuation(*last)) --last;
    return last == at ? end : last;
  }

  // " ?[symbols]+[\r\n`tail`]*|\s*[\r\n]+", or else spaces().
  At symbols_or_spaces(At at, uint8_t symbols, char tail) const {
    const At word = at + (*at == ' ');
    At end = run(word, symbols);
    if (end != word) {
      while (end < end_ && (*end == '\r' || *end == '\n' || *end == tail)) ++end;
      return end;
    }
    for (end = run(at, kSpace); end > at; --end) {
      if (end[-1] == '\r' || end[-1] == '\n') return end;
    }
    return spaces(at);
  }

  // [upper-like]*[lower-like]+, or null.
  At lower_word(At at) const {
    At last_lower_end = nullptr;
    while (at < end_) {
      const uint8_t found = take(at);
      if (!(found & kUpperLike)) return found & kLowerLike ? run(at, kLowerLike) : last_lower_end;
      if (found & kLowerLike) last_lower_end = at;
    }
    return last_lower_end;
  }

  // [upper-like]+[lower-like]*, or null.
  At upper_word(At at) const {
    const At end = run(at, kUpperLike);
    return end == at ? nullptr : run(end, kLowerLike);
  }

  At end_;
  const uint8_t* classes_;
};

template <Scanner::At (Scanner::*kMatch)(Scanner::At) const>
void find_all(std::string_view text, Buffer<Range>& matches) {
  const Scanner scanner(text);
  for (size_t begin = 0, end; begin < text.size(); begin = end) {
    end = (scanner.*kMatch)(text.data() + begin) - text.data();
    matches.push(range(begin, end));
  }
}

}  // namespace

KnownPattern known_pattern(std::string_view as_written) {
  std::string regex;  // Some files have line breaks where others have their escapes.
  for (char c : as_written) regex += c == '\r' ? "\\r" : c == '\n' ? "\\n" : std::string(1, c);
  const std::string contraction = "(?i:'s|'t|'re|'ve|'m|'ll|'d)";
  const std::string prefix = R"([^\r\n\p{L}\p{N}]?)";
  const std::string upper = R"([\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}])";
  const std::string lower = R"([\p{Ll}\p{Lm}\p{Lo}\p{M}])";
  const std::string spaces = R"(|\s*[\r\n]+|\s+(?!\S)|\s+)";
  const auto llama3 = [&](const char* word, const char* digits, const char* not_symbols) {
    return contraction + "|" + prefix + word + "+|" + digits + "| ?[^\\s" + not_symbols +
           R"(\p{N}]+[\r\n]*)" + spaces;
  };
  const auto o200k = [&](const std::string& ending, const char* digits) {
    return prefix + upper + "*" + lower + "+" + ending + "|" + prefix + upper + "+" + lower + "*" +
           ending + "|" + digits + R"(| ?[^\s\p{L}\p{N}]+[\r\n/]*)" + spaces;
  };
  const std::pair<std::string, KnownPattern> known[] = {
      {kGpt2Pattern, find_all<&Scanner::gpt2>},
      {llama3("\\p{L}", "\\p{N}{1,3}", "\\p{L}"), find_all<&Scanner::llama3<3, kLetter>>},
      // Qwen 2, and Qwen 3.5.
      {llama3("\\p{L}", "\\p{N}", "\\p{L}"), find_all<&Scanner::llama3<1, kLetter>>},
      {llama3("[\\p{L}\\p{M}]", "\\p{N}", "\\p{L}\\p{M}"),
       find_all<&Scanner::llama3<1, kLetter | kMark>>},
      {o200k(contraction + "?", "\\p{N}{1,3}"), find_all<&Scanner::o200k<3, true>>},
      // Mistral's Tekken.
      {o200k("", "\\p{N}"), find_all<&Scanner::o200k<1, false>>},
  };
  for (const auto& [spelling, find] : known) {
    if (regex == spelling) return find;
  }
  return nullptr;
}

}  // namespace text
