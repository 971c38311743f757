#include "rewrite.h"

#include <ortx/error.h>

#include <algorithm>

namespace strings {
namespace {

bool take(std::string_view& text, char expected) {
  if (text.empty() || text[0] != expected) return false;
  text.remove_prefix(1);
  return true;
}

// Appends a leading digit of `text` to `number`.
bool take_digit(std::string_view& text, size_t& number) {
  if (text.empty() || text[0] < '0' || text[0] > '9') return false;
  number = 10 * number + (text[0] - '0');
  text.remove_prefix(1);
  return true;
}

}  // namespace

void Rewrite::add_group(size_t group) {
  parts_.push_back({Part::kGroup, {}, group});
  groups_needed_ = std::max(groups_needed_, group + 1);
}

bool Rewrite::add_literal_before(char marker, std::string_view& text) {
  const std::string_view literal = text.substr(0, text.find(marker));
  if (!literal.empty()) parts_.push_back({Part::kLiteral, literal});
  text.remove_prefix(literal.size());
  return take(text, marker);
}

Rewrite Rewrite::read_re2(std::string_view text, size_t pattern_groups) {
  Rewrite rewrite;
  while (rewrite.add_literal_before('\\', text)) {
    size_t group = 0;
    if (take(text, '\\')) {
      rewrite.parts_.push_back({Part::kLiteral, "\\"});
    } else if (!take_digit(text, group)) {
      ortx::fail("rewrite has a stray backslash; it knows \\0 to \\9 and \\\\");
    } else if (group > pattern_groups) {
      ortx::fail("rewrite uses group ", group, ", but pattern has ", pattern_groups);
    } else {
      rewrite.add_group(group);
    }
  }
  return rewrite;
}

Rewrite Rewrite::read_ecma(std::string_view text, size_t pattern_groups) {
  Rewrite rewrite;
  while (rewrite.add_literal_before('$', text)) {
    size_t group = 0;
    if (take(text, '&')) {
      rewrite.add_group(0);
    } else if (take(text, '`')) {
      rewrite.parts_.push_back({Part::kBefore});
    } else if (take(text, '\'')) {
      rewrite.parts_.push_back({Part::kAfter});
    } else if (take_digit(text, group)) {
      take_digit(text, group);
      if (group <= pattern_groups) rewrite.add_group(group);
    } else {
      take(text, '$');
      rewrite.parts_.push_back({Part::kLiteral, "$"});
    }
  }
  return rewrite;
}

}  // namespace strings
