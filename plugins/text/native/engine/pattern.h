// Finding what a Split or a Replace looks for.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "description.h"
#include "known_patterns.h"
#include "regex/regex.h"
#include "unicode_tables.h"

namespace text {

// One thread's regex state. Clear it before the patterns that it has served may be destroyed.
using Matchers = std::vector<std::pair<const void*, std::unique_ptr<ortx::regex::Matcher>>>;

class Pattern {
 public:
  explicit Pattern(const PatternDescription& description);

  // Appends the matches in `text`, which is UTF-8 and not empty.
  void find_all(std::string_view text, Matchers& matchers, Buffer<Range>& matches) const;

  bool covers_any_text() const { return known_ != nullptr; }

 private:
  void find_literal(std::string_view text, Buffer<Range>& matches) const;
  void find_regex(std::string_view text, Matchers& matchers, Buffer<Range>& matches) const;

  PatternDescription description_;
  const ortx::unicode::CodePointMap<uint16_t>& properties_;
  KnownPattern known_ = nullptr;
  std::optional<ortx::regex::Regex> regex_;
};

}  // namespace text
