// RE2's automaton for a pattern, copied into a plain table.
//
// RE2 builds its automaton lazily behind a lock, and runs a second one backwards to find where a
// match starts. On short strings with many matches that costs several times the scan itself.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "range.h"

namespace strings {

class FlatDfa {
 public:
  // Null if the automaton is too large.
  static std::unique_ptr<FlatDfa> build(const std::string& pattern);

  // RE2's first match at or after `from`, found by trying each start in turn. That can be
  // quadratic, so bytes read in vain are deducted from `allowance`. Once that is negative, finding
  // no match proves nothing.
  Range find(std::string_view text, size_t from, ptrdiff_t& allowance) const;

 private:
  // A state is the offset of its row in `next`. It is odd if a match ended just before the byte
  // that led to it, and 0 if it is dead.
  using State = uint32_t;

  struct Automaton {
    bool build(const std::string& pattern);
    State step(State state, uint8_t byte) const { return (next.data() + columns[byte])[state]; }
    bool ends_match(State state) const { return next[state + end_of_text_column] & 1; }
    // Where the match ends, or Range::kUnset. Moves `at` to where the scan stopped.
    size_t run(State state, std::string_view text, size_t& at) const;

    std::vector<State> next;
    std::array<uint8_t, 256> columns;
    size_t end_of_text_column;
    State start;
  };

  // As Automaton::run. Moves `last_tried` over the later starts that fail if this one does.
  size_t try_start(std::string_view text, size_t& at, size_t& last_tried) const;
  bool may_match_after(std::string_view text, size_t position) const;

  // ^ and \b depend on the byte before a match, so all but the first automaton read that byte
  // first.
  Automaton at_start_, after_byte_;
  Automaton anywhere_;  // For every later start at once. Empty if it would be too large.
  std::array<State, 256> state_after_;
  std::array<bool, 256> may_start_{};
};

}  // namespace strings
