#include "ecma_syntax.h"

#include <ortx/error.h>
#include <ortx/utf8.h>

#include <algorithm>
#include <cstdio>
#include <vector>

namespace strings {
namespace {

constexpr int kMaxDepth = 100;
constexpr size_t kMaxCountDigits = 9;
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

// Whatever the character is, this means itself, inside a class or outside.
std::string literal(char32_t character) {
  char text[16];
  std::snprintf(text, sizeof text, "\\x{%x}", static_cast<unsigned>(character));
  return text;
}

class Translator {
 public:
  explicit Translator(std::string_view pattern) : rest_(pattern) {}

  std::string whole_pattern() {
    std::string translated = alternatives(0);
    if (!rest_.empty()) ortx::fail("a ) has no partner");
    return translated;
  }

 private:
  bool sees(std::string_view prefix) const { return rest_.substr(0, prefix.size()) == prefix; }

  bool sees_one_of(std::string_view choices, size_t ahead = 0) const {
    return ahead < rest_.size() && choices.find(rest_[ahead]) != choices.npos;
  }

  std::string take_bytes(size_t count) {
    std::string taken(rest_.substr(0, count));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool take(std::string_view prefix) { return sees(prefix) && !take_bytes(prefix.size()).empty(); }

  std::string take_run(std::string_view choices, size_t most) {
    return take_bytes(std::min(rest_.substr(0, most).find_first_not_of(choices), most));
  }

  char32_t take_character(const char* problem_at_end) {
    if (rest_.empty()) ortx::fail(problem_at_end);
    const ortx::utf8::Decoded next = ortx::utf8::decode(rest_, 0);
    rest_.remove_prefix(next.size);
    return next.code_point;
  }

  std::string alternatives(int depth) {
    std::string translated;
    while (!rest_.empty() && !sees(")")) translated += take("|") ? "|" : term(depth);
    return translated;
  }

  std::string term(int depth) {
    if (depth > kMaxDepth) ortx::fail("it is nested too deeply");
    if (take("^")) return "\\A";
    if (take("$")) return "\\z";
    if (sees("\\b") || sees("\\B")) return take_bytes(2);
    if (sees("(?=") || sees("(?!")) return group(take_bytes(3), depth);
    std::string translated = atom(depth);
    for (int repeats = 0; sees_one_of("*+?{"); ++repeats) {
      if (depth + repeats > kMaxDepth) ortx::fail("it is too large");
      if (repeats > 0) translated = "(?:" + translated + ")";
      translated += repeat();
    }
    return translated;
  }

  std::string repeat() {
    std::string translated = take_bytes(1);
    if (translated == "{") {
      const std::string least = take_run(kDigits, kMaxCountDigits);
      translated += least;
      if (take(",")) translated += "," + take_run(kDigits, kMaxCountDigits);
      if (least.empty() || !take("}")) ortx::fail("a repeat is malformed");
      translated += "}";
    }
    return take("?") ? translated + "?" : translated;
  }

  std::string group(const std::string& opening, int depth) {
    const std::string inside = alternatives(depth + 1);
    if (!take(")")) ortx::fail("a ( is not closed");
    return opening + inside + ")";
  }

  std::string atom(int depth) {
    if (take("(?:")) return group("(?:", depth);
    if (sees("(?")) ortx::fail("only (?:, (?= and (?! are known; there is no lookbehind");
    if (take("(")) {
      const size_t index = is_closed_.size();
      is_closed_.push_back(false);
      const std::string translated = group("(", depth);
      is_closed_[index] = true;
      return translated;
    }
    if (sees("\\") && sees_one_of("123456789", 1)) return backreference();
    if (sees_one_of("*+?{")) ortx::fail("a repeat has nothing to repeat");
    if (take(".")) return "[^\\n\\r]";
    if (take("[")) return rest_of_class();
    return sees_class_escape() ? take_bytes(2) : literal(character());
  }

  std::string backreference() {
    take("\\");
    const std::string number = take_run(kDigits, kMaxCountDigits);
    const size_t index = std::stoul(number) - 1;
    if (index >= is_closed_.size() || !is_closed_[index]) {
      ortx::fail("a backreference comes before the end of its group");
    }
    return "\\g{" + number + "}";
  }

  bool sees_class_escape() const { return sees("\\") && sees_one_of("dDsSwW", 1); }
  bool sees_named_class() const { return sees("[:") || sees_class_escape(); }
  bool sees_range_dash() const { return sees("-") && !sees("-]"); }

  std::string named_class() {
    if (!take("[:")) return take_bytes(2);
    std::string name = take_run(kLetters, rest_.size());
    for (char& letter : name) letter |= 0x20;
    if (take(":]")) {
      if (name == "d" || name == "s" || name == "w") return "\\" + name;
      for (const char* known : {"alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower",
                                "print", "punct", "space", "upper", "xdigit"}) {
        if (name == known) return "[:" + name + ":]";
      }
    }
    ortx::fail("a class name is unknown");
  }

  std::string rest_of_class() {
    const bool negated = take("^");
    std::string members;
    while (!take("]")) {
      const bool is_named = sees_named_class();
      members += is_named ? named_class() : literal(class_character());
      if (!sees_range_dash()) continue;
      take("-");
      if (is_named || sees_named_class()) ortx::fail("a range starts or ends with a class");
      members += "-" + literal(class_character());
    }
    if (members.empty()) return negated ? "[\\s\\S]" : "[^\\s\\S]";
    return (negated ? "[^" : "[") + members + "]";
  }

  char32_t class_character() {
    constexpr const char* kNoCharacter = "a class holds something that is not a character";
    if (sees("[.") || sees("[=")) {
      const std::string closing = take_bytes(2).substr(1) + "]";
      const char32_t named = take_character(kNoCharacter);
      if (!take(closing)) ortx::fail(kNoCharacter);
      return named;
    }
    if (sees("\\") && sees_one_of("123456789B", 1)) ortx::fail(kNoCharacter);
    return character();
  }

  char32_t character() {
    if (!take("\\")) return take_character("a [ is not closed");
    const char32_t letter = take_character("it ends with a backslash");
    switch (letter) {
        // clang-format off
      case '0': return '\0';
      case 'b': return '\b';
      case 't': return '\t';
      case 'n': return '\n';
      case 'v': return '\v';
      case 'f': return '\f';
      case 'r': return '\r';
      case 'c': return control_character();
      case 'x': return hexadecimal(2);
      case 'u': return utf16_character();
      default: return letter;
        // clang-format on
    }
  }

  char32_t control_character() {
    if (!sees_one_of(kLetters)) ortx::fail("\\c needs a letter");
    return take_bytes(1)[0] % 32;
  }

  char32_t hexadecimal(size_t count) {
    const std::string digits = take_run("0123456789ABCDEFabcdef", count);
    if (digits.size() != count) ortx::fail("an escape lacks hexadecimal digits");
    return std::stoul(digits, nullptr, 16);
  }

  char32_t utf16_character() {
    const char32_t high = hexadecimal(4);
    if (high < 0xD800 || high > 0xDFFF) return high;
    const char32_t low = high < 0xDC00 && take("\\u") ? hexadecimal(4) : 0;
    if (low < 0xDC00 || low > 0xDFFF) ortx::fail("a surrogate has no partner");
    return 0x10000 + (high - 0xD800) * 0x400 + (low - 0xDC00);
  }

  std::string_view rest_;
  std::vector<bool> is_closed_;  // For each capture group so far.
};

}  // namespace

std::string ecma_to_pcre2(std::string_view pattern) { return Translator(pattern).whole_pattern(); }

}  // namespace strings
