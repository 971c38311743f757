// RE2, for one thread at a time.
#pragma once

#include <ortx/utf8.h>

#include <chrono>
#include <memory>
#include <string_view>
#include <vector>

#include "flat_dfa.h"
#include "range.h"

namespace re2 {
class RE2;
class StringPiece;
}  // namespace re2

namespace strings {

class Re2Matcher {
 public:
  // `name` is the input that holds the pattern, for errors.
  Re2Matcher(std::string_view pattern, const char* name);
  ~Re2Matcher();

  size_t group_count() const;  // Without group 0.
  bool matches_whole(std::string_view text) const;

  // Call before searching in a batch of strings: their size sets the work limit.
  void start_batch(size_t strings, size_t bytes);

  // Finds the first match at or after `from`, and fills in groups 0 to count - 1.
  bool find(std::string_view text, size_t from, Range* groups, size_t count) {
    if (flat_) {
      const Range match = flat_->find(text, from, flat_allowance_);
      if (match.is_set()) {
        // The table cannot capture, but it tells RE2 where to look.
        if (count > whole_match_groups_) return run_re2(text, match, true, groups, count);
        for (size_t i = 0; i < count; ++i) groups[i] = match;
        return true;
      }
      if (flat_allowance_ >= 0) return false;
    }
    return run_re2(text, {from, text.size()}, false, groups, count);
  }

  // The matches of RE2's GlobalReplace, where no empty one directly follows another match.
  // Calls visit() after filling in `groups`, until it returns false.
  template <typename Visit>
  void for_each_match(std::string_view text, Range* groups, size_t count, const Visit& visit) {
    size_t from = 0, last_end = Range::kUnset;
    while (find(text, from, groups, count)) {
      if (groups[0].end == last_end) {
        if (from == text.size()) return;
        from += ortx::utf8::decode(text, from).size;
      } else {
        if (!visit()) return;
        from = last_end = groups[0].end;
      }
    }
  }

 private:
  bool run_re2(std::string_view text, Range part, bool is_the_match, Range* groups, size_t count);
  void check_work_limit(size_t searched_bytes);

  std::unique_ptr<re2::RE2> re2_;
  size_t whole_match_groups_;  // 2 if group 1 is the whole pattern, else 1.
  std::vector<re2::StringPiece> pieces_;

  std::unique_ptr<FlatDfa> flat_;
  size_t bytes_seen_ = 0;
  ptrdiff_t flat_allowance_ = 0;

  std::chrono::nanoseconds time_allowed_{}, clock_start_{};
  size_t bytes_since_clock_ = 0;
};

}  // namespace strings
