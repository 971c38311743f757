// ECMAScript patterns on PCRE2, for one thread at a time.
#pragma once

#include <string_view>

#include "range.h"
#include "regex/regex.h"

namespace strings {

// Every text must be valid UTF-8.
class EcmaMatcher {
 public:
  // `name` is the input that holds the pattern, for errors.
  EcmaMatcher(std::string_view pattern, const char* name, bool ignore_case);

  size_t group_count() const { return regex_.group_count(); }

  // The strings of a batch share one work limit.
  void start_batch() { matcher_.reset_unchecked(""); }

  bool matches_whole(std::string_view text) {
    matcher_.continue_unchecked(text);
    return matcher_.matches_whole();
  }

  // The matches of C++'s regex_iterator, where a longer match may start where an empty one did.
  // Calls visit() after filling in groups 0 to count - 1, until it returns false.
  template <typename Visit>
  void for_each_match(std::string_view text, Range* groups, size_t count, const Visit& visit) {
    matcher_.continue_unchecked(text);
    for (bool found = matcher_.find(0); found; found = find_after(text, groups[0])) {
      for (size_t i = 0; i < count; ++i) {
        groups[i] = matcher_.has_group(i) ? Range{matcher_.begin(i), matcher_.end(i)} : Range{};
      }
      if (!visit()) return;
    }
  }

 private:
  bool find_after(std::string_view text, Range last);

  ortx::regex::Regex regex_;
  ortx::regex::Matcher matcher_{regex_};
};

}  // namespace strings
