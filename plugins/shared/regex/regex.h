// PCRE2 for untrusted patterns and texts: every search ends soon, in a result or an ortx::Error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

namespace ortx::regex {

// A compiled pattern in PCRE2's syntax, over UTF-8. Threads may share it.
class Regex {
 public:
  // Throws ortx::Error, with PCRE2's reason, for an invalid pattern.
  explicit Regex(std::string_view pattern, bool ignore_case = false);

  size_t group_count() const;  // Without group 0.

 private:
  friend class Matcher;
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

// One thread's searches. Make one for a batch of texts, and reset it for each.
//
// All the searches in a text share one allowance of work, linear in the text's size, so that
// exponential backtracking and quadratic rescanning alike end in an ortx::Error.
class Matcher {
 public:
  explicit Matcher(const Regex& regex);
  ~Matcher();

  // The text must outlive the searches, and be UTF-8; anything else is undefined behaviour.
  void reset_unchecked(std::string_view text);
  // As reset_unchecked, but what earlier texts used of the allowance comes back only slowly, so
  // that a batch of texts that each need nearly all of it ends in an error too.
  void continue_unchecked(std::string_view text);

  // Finds the first match that starts at or after `from`, a character boundary up to the text's
  // size. Anchors and lookbehind see the whole text.
  bool find(size_t from);
  // Finds a match that starts exactly at `at` and is not empty.
  bool find_nonempty_at(size_t at);
  // Whether the pattern can match the text from its first byte to its last.
  bool matches_whole();

  // Byte offsets of a group in the last match; group 0 is the whole match.
  bool has_group(size_t group) const { return offsets_[2 * group] != kUnset; }
  size_t begin(size_t group = 0) const { return offsets_[2 * group]; }
  size_t end(size_t group = 0) const { return offsets_[2 * group + 1]; }

 private:
  static constexpr size_t kUnset = ~size_t{0};
  struct State;

  std::unique_ptr<State> state_;
  std::string_view text_;
  const size_t* offsets_;
};

}  // namespace ortx::regex
