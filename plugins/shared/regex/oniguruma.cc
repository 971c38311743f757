// Parses Oniguruma's syntax and writes each construct out in PCRE2's. Nothing is passed through
// unread, because the two give different meanings to many of the same spellings.
#include "oniguruma.h"

#include <ortx/error.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <vector>

#include "oniguruma_classes.h"

namespace ortx::regex {
namespace {

constexpr int kMaxDepth = 60;
constexpr size_t kMaxPatternSize = 1 << 20;

bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }
bool is_letter(char32_t c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

std::string escaped(char32_t code_point) {
  char text[16];
  std::snprintf(text, sizeof text, "\\x{%X}", static_cast<unsigned>(code_point));
  return text;
}

// Ignoring case, Oniguruma also matches "ß" with "ss" and so on, which PCRE2 can't. These ranges
// take no part in any such folding, but for the ASCII pairs below.
bool folds_simply(char32_t first, char32_t last) {
  constexpr char32_t kRanges[][2] = {
      {0, 0xDE},      {0xE0, 0x12F},   {0x131, 0x148},   {0x14A, 0x17E},   {0x180, 0x1EF},
      {0x400, 0x52F}, {0x590, 0x1C7F}, {0x2000, 0x2125}, {0x2127, 0xFAFF}, {0xFB18, 0x10FFFF}};
  return std::any_of(std::begin(kRanges), std::end(kRanges),
                     [&](const auto& range) { return range[0] <= first && last <= range[1]; });
}

bool is_folded_ligature(char32_t first, char32_t second) {
  first |= 0x20;
  second |= 0x20;
  return (first == 's' && (second == 's' || second == 't')) ||
         (first == 'f' && (second == 'f' || second == 'i' || second == 'l'));
}

// A union of characters. PCRE2's own nested classes fail beside a lookbehind, so they are avoided.
struct Union {
  std::string members;  // Of a plain class.
  std::string others;   // Patterns for one character, each after a "|".

  void add(const NamedClass& named) {
    if (!named.negated) {
      members += named.members;
    } else if (named.members.rfind("\\p{") == 0) {
      members += "\\P" + named.members.substr(2);
    } else {
      others += concat("|[^", named.members, "]");
    }
  }
  std::string pattern() const {
    return members.empty() ? concat("(?>", others.substr(1), ")")
                           : concat("(?>[", members, "]", others, ")");
  }
};

class Translator {
 public:
  explicit Translator(std::string_view pattern) : rest_(pattern) {}

  std::string translate() {
    std::string result = alternatives({});
    if (!rest_.empty()) invalid("a ) that closes nothing");
    if (has_named_group_ && has_backreference_) invalid("a numbered reference beside named groups");
    return result;
  }

 private:
  struct Scope {
    bool ignore_case = false, dot_matches_newline = false, extended = false;
    int depth = 0;
  };
  struct Atom {
    std::string text;
    bool repeatable = true;
  };

  [[noreturn]] static void invalid(std::string_view what) {
    fail("the pattern is invalid: it has ", what);
  }
  template <typename... Parts>
  [[noreturn]] static void refuse(const Parts&... construct) {
    fail("the pattern uses ", construct...,
         ", which can't be matched exactly as tokenizers does; write it another way");
  }

  bool next_is(std::string_view text) const { return rest_.substr(0, text.size()) == text; }
  bool take(std::string_view text) {
    if (!next_is(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }
  char32_t take_character() {
    if (rest_.empty()) invalid("an unfinished group, class or escape");
    const utf8::Decoded next = utf8::decode(rest_, 0);
    if (!next.valid) invalid("bytes that are not UTF-8");
    rest_.remove_prefix(next.size);
    return next.code_point;
  }
  std::string_view take_through(std::string_view end) {
    const std::string_view text = rest_.substr(0, rest_.find(end));
    rest_.remove_prefix(text.size());
    if (!take(end)) invalid(concat("no closing ", end));
    return text;
  }
  std::optional<uint32_t> take_number(int base, size_t max_digits) {
    uint32_t value;
    const char* end = rest_.data() + std::min(max_digits, rest_.size());
    const auto parsed = std::from_chars(rest_.data(), end, value, base);
    if (parsed.ec != std::errc()) return std::nullopt;
    rest_.remove_prefix(parsed.ptr - rest_.data());
    return value;
  }

  void skip_comments(Scope scope) {
    while (true) {
      if (take("(?#")) {
        while (!take(")")) {
          take("\\");
          take_character();
        }
      } else if (scope.extended && take("#")) {
        rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
      } else if (!scope.extended ||
                 !(take(" ") || take("\t") || take("\n") || take("\r") || take("\f"))) {
        return;
      }
    }
  }

  static Scope deeper(Scope scope) {
    if (++scope.depth > kMaxDepth) refuse("more than ", kMaxDepth, " levels of nesting");
    return scope;
  }

  std::string alternatives(Scope scope) {
    std::string result;
    while (skip_comments(scope), !rest_.empty() && !next_is(")")) {
      if (take("|")) {
        result += '|';
        last_literal_ = 0;
      } else if (take_repeat()) {
        invalid("a repeat of nothing");
      } else {
        result += repeated(atom(scope), scope);
      }
    }
    return result;
  }

  // *, +, ? or an interval. A brace that starts no interval is an ordinary character.
  std::optional<std::string> take_repeat() {
    for (const char* repeat : {"*?", "*+", "*", "+?", "++", "+", "??", "?+", "?"}) {
      if (take(repeat)) return repeat;
    }
    const std::string_view start = rest_;
    if (!take("{")) return std::nullopt;
    const auto least = take_number(10, 9);
    const bool is_range = take(",");
    const auto most = is_range ? take_number(10, 9) : least;
    if (!rest_.empty() && is_digit(rest_[0])) invalid("too large a repeat count");
    if ((!least && !most) || !take("}")) {
      rest_ = start;
      return std::nullopt;
    }
    if (least && most && *least > *most) refuse("an interval in descending order");
    return concat("{", least.value_or(0), ",", most ? concat(*most) : "", "}",
                  is_range && take("?") ? "?" : "");
  }

  // After an interval, + is a second repeat and not possessive; so is ? after {n}.
  std::string repeated(Atom atom, Scope scope) {
    assertion_count_ += !atom.repeatable;
    for (bool first = true;; first = false) {
      skip_comments(scope);
      const std::optional<std::string> repeat = take_repeat();
      if (!repeat) return atom.text;
      if (!atom.repeatable) refuse("a repeat of an assertion or of another repeat");
      ++choice_count_;
      assertion_count_ += repeat->size() == 2 && repeat->back() == '+';
      atom.text = first ? atom.text + *repeat : concat("(?:", atom.text, ")", *repeat);
      atom.repeatable = first && repeat->back() == '}';
    }
  }

  Atom atom(Scope scope) {
    if (take("(")) return group(deeper(scope));
    if (take("^")) return {"(?m:^)", false};
    if (take("$")) return {"(?m:$)", false};
    if (take(".")) return {scope.dot_matches_newline ? "(?s:.)" : "."};
    if (take("[")) return {bracketed_class(scope)};
    if (take("\\R")) {
      ++choice_count_;
      ++assertion_count_;
      return {R"((?>\r\n|[\n-\r\x85\x{2028}\x{2029}]))"};
    }
    if (take("\\N")) return {"."};
    if (take("\\O")) return {"(?s:.)"};
    for (const char* anchor : {"\\A", "\\z", "\\Z"}) {
      if (take(anchor)) return {anchor, false};
    }
    if (take("\\b")) return {word_boundary("!", "="), false};
    if (take("\\B")) return {word_boundary("=", "!"), false};
    if (const auto named = take_named_class()) return {lone_class(*named)};
    if (rest_.size() > 1 && rest_[0] == '\\' && is_digit(rest_[1]) && rest_[1] != '0') {
      return {backreference(scope)};
    }
    return {literal(take_literal(), scope)};
  }

  std::string literal(char32_t character, Scope scope) {
    if (!scope.ignore_case) return escaped(character);
    if (!folds_simply(character, character)) {
      refuse("'", utf8::from_code_points({&character, 1}), "' under (?i)");
    }
    if (is_folded_ligature(last_literal_, character)) refuse("ss, st, ff, fi or fl under (?i)");
    last_literal_ = character;
    return concat("(?i:", escaped(character), ")");
  }

  std::string backreference(Scope scope) {
    take("\\");
    const uint32_t number = *take_number(10, 3);
    if (scope.ignore_case || number > 9 || number > group_closed_.size() ||
        !group_closed_[number - 1]) {
      refuse("\\", number, " under (?i), above \\9 or before its group's end");
    }
    has_backreference_ = true;
    return concat("\\g{", number, "}");
  }

  static std::string lone_class(NamedClass named) {
    if (named.members == posix_class("word")->members) named.members += kLatin1WordExtras;
    return concat(named.negated ? "[^" : "[", named.members, "]");
  }

  static std::string word_boundary(const char* after_word, const char* after_other) {
    const std::string word = lone_class(*posix_class("word"));
    return concat("(?(?<=", word, ")(?", after_word, word, ")|(?", after_other, word, "))");
  }

  std::string group_body(std::string_view opening, Scope scope) {
    const std::string body = alternatives(scope);
    if (!take(")")) invalid("a ( that is not closed");
    return concat(opening, body, ")");
  }

  // In a lookbehind of varying length, PCRE2's assertions can't see the text that follows.
  std::string lookbehind(std::string_view opening, Scope scope) {
    const size_t assertions = assertion_count_, choices = choice_count_;
    const std::string result = group_body(opening, scope);
    if (assertion_count_ > assertions && choice_count_ > choices) {
      refuse("an assertion beside a repeat or group in a lookbehind");
    }
    return result;
  }

  Atom group(Scope scope) {
    for (const char* kind : {"?=", "?!"}) {
      if (take(kind)) return {group_body(concat("(", kind), scope), false};
    }
    for (const char* kind : {"?<=", "?<!"}) {
      if (take(kind)) return {lookbehind(concat("(", kind), scope), false};
    }
    ++choice_count_;
    if (take("?>")) {
      ++assertion_count_;
      return {group_body("(?>", scope)};
    }
    if (next_is("*")) refuse("a callout, (*");
    if (take("?<")) {
      take_through(">");
      has_named_group_ = true;
    } else if (take("?")) {
      return option_group(scope);
    }
    const size_t index = group_closed_.size();
    group_closed_.push_back(false);
    Atom result{group_body("(", scope)};
    group_closed_[index] = true;
    return result;
  }

  Atom option_group(Scope scope) {
    for (bool on = true;;) {
      const char32_t option = take_character();
      if (option == ':') return {group_body("(?:", scope)};
      // An option by itself opens a group that takes in all the rest, other alternatives too.
      if (option == ')') return {concat("(?:", alternatives(scope), ")")};
      if (option == '-') {
        on = false;
      } else if (option == 'i') {
        scope.ignore_case = on;
      } else if (option == 'm') {
        scope.dot_matches_newline = on;
      } else if (option == 'x') {
        scope.extended = on;
      } else {
        refuse("the group (?", utf8::from_code_points({&option, 1}));
      }
    }
  }

  char32_t take_literal() {
    if (!take("\\")) return take_character();
    const char32_t name = take_character();
    if (!is_letter(name) && !is_digit(name)) return name;
    if (const size_t i = std::u32string_view(U"tnvfraeb").find(name); i != std::string::npos) {
      return U"\t\n\v\f\r\a\x1B\b"[i];
    }
    const size_t size_before = rest_.size();
    std::optional<uint32_t> value;
    if (name == '0') {
      value = take_number(8, 2).value_or(0);
    } else if (name == 'u') {
      value = take_number(16, 4);
      if (size_before - rest_.size() != 4) invalid("\\u without four digits");
    } else if (name == 'x' && take("{")) {
      value = take_number(16, 8);
      if (!take("}")) refuse("\\x{ with other than one number");
    } else if (name == 'x') {
      value = take_number(16, 2);
      if (value >= 0x80u) refuse("\\x with a byte above 7F");
    }
    if (!value) refuse("\\", static_cast<char>(name));
    return *value;
  }

  // \w, \s, \d, \h, \p{..} and their negations.
  std::optional<NamedClass> take_named_class() {
    if (rest_.size() < 2 || rest_[0] != '\\') return std::nullopt;
    const char letter = rest_[1] | 0x20;
    bool negated = letter != rest_[1];
    const size_t shorthand = std::string_view("wsdh").find(letter);
    std::optional<NamedClass> named;
    if (shorthand != std::string::npos) {
      constexpr const char* kNames[] = {"word", "space", "digit", "xdigit"};
      rest_.remove_prefix(2);
      named = posix_class(kNames[shorthand]);
    } else if (take("\\p{") || take("\\P{")) {
      negated ^= take("^");
      const std::string_view spelling = take_through("}");
      std::string name;
      for (const char c : spelling) {
        if (is_letter(c) || is_digit(c)) {
          name += c | 0x20;
        } else if (c != ' ' && c != '-' && c != '_') {
          invalid(concat("the unknown property \\p{", spelling, "}"));
        }
      }
      named = property_class(name);
      if (!named) refuse("the property \\p{", spelling, "}");
    }
    if (named) named->negated ^= negated;
    return named;
  }

  std::optional<NamedClass> take_posix_class() {
    if (!take("[:")) return std::nullopt;
    const bool negated = take("^");
    const std::string_view name = take_through(":]");
    std::optional<NamedClass> named = posix_class(name);
    if (!named) refuse("the class [:", name, ":]");
    named->negated ^= negated;
    return named;
  }

  // Under (?i), Oniguruma adds the other cases of a class's members, and PCRE2 only of those that
  // are spelled out.
  static void close_under_case(NamedClass& named, bool in_negated_class) {
    if (!named.negated && in_negated_class && named.members == "\\p{l}") {
      named.members += "\\x{345}";  // A mark that folds to a letter.
      return;
    }
    for (const char* closed : {"\\p{White_Space}", "\\p{Nd}", "\\p{n}", "\\p{p}", "\\p{s}"}) {
      if (!named.negated && named.members == closed) return;
    }
    refuse("a named class in brackets under (?i)");
  }

  // Up to the next && or the closing bracket.
  Union class_union(Scope scope, bool negated, bool at_start) {
    Union result;
    for (; (at_start || !next_is("]")) && !next_is("&&"); at_start = false) {
      std::optional<NamedClass> named = take_posix_class();
      if (!named) named = take_named_class();
      if (named) {
        if (next_is("-") && !next_is("-]")) invalid("a range that starts with a class");
        if (scope.ignore_case) close_under_case(*named, negated);
        result.add(*named);
      } else if (take("[")) {
        result.others += "|" + bracketed_class(deeper(scope));
        if (next_is("-") && !next_is("-]")) refuse("a hyphen after a nested class");
      } else {
        const char32_t first = take_literal();
        const bool is_range = !next_is("-]") && !next_is("-&&") && take("-");
        if (is_range && next_is("[")) refuse("a hyphen before a nested class");
        const char32_t last = is_range ? take_literal() : first;
        if (scope.ignore_case && !folds_simply(first, last)) {
          refuse("a class under (?i) with letters such as ß, which fold to several");
        }
        result.members += is_range ? concat(escaped(first), "-", escaped(last)) : escaped(first);
      }
    }
    if (result.members.empty() && result.others.empty()) refuse("&& with nothing on one side");
    return result;
  }

  // After the opening bracket.
  std::string bracketed_class(Scope scope) {
    const bool negated = take("^");
    Union last = class_union(scope, negated, true);
    std::string conditions;
    while (take("&&")) {
      conditions += concat("(?=", last.pattern(), ")");
      last = class_union(scope, negated, false);
    }
    take("]");
    if (conditions.empty() && last.others.empty()) {
      return concat(scope.ignore_case ? "(?i:" : "", negated ? "[^" : "[", last.members, "]",
                    scope.ignore_case ? ")" : "");
    }
    if (scope.ignore_case) refuse("a nested class or && under (?i)");
    return concat(negated ? "(?:(?!" : "(?:", conditions, last.pattern(),
                  negated ? ")(?s:.))" : ")");
  }

  std::string_view rest_;
  std::vector<bool> group_closed_;
  // Whatever is atomic counts as an assertion; choices are repeats and groups.
  size_t assertion_count_ = 0, choice_count_ = 0;
  char32_t last_literal_ = 0;  // Under (?i), in this alternative.
  bool has_named_group_ = false, has_backreference_ = false;
};

}  // namespace

Regex compile_oniguruma(std::string_view pattern) {
  if (pattern.size() > kMaxPatternSize)
    fail("the pattern is over ", kMaxPatternSize, " bytes long");
  return Regex(Translator(pattern).translate());
}

}  // namespace ortx::regex
