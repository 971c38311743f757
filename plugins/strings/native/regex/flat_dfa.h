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

  enum class Outcome { kFound, kNotFound, kGaveUp };

  // Finds RE2's first match at or after `from` by trying each start in turn. That can be quadratic,
  // so it gives up when failed starts have read `allowance` bytes, and deducts what they read.
  Outcome find(std::string_view text, size_t from, ptrdiff_t& allowance, Range& match) const;

 private:
  // A state is the offset of its row in `next`, times two, plus one if a match ended just before
  // the byte that led to it. State 0 is dead.
  using State = uint32_t;

  struct Automaton {
    bool build(const std::string& pattern);
    State step(State state, uint8_t byte) const { return next[(state >> 1) + columns[byte]]; }
    // Where the match ends, or Range::kUnset. Moves `at` to where the scan stopped.
    size_t run(State state, std::string_view text, size_t& at) const;

    std::vector<State> next;
    std::array<uint8_t, 256> columns;
    size_t end_of_text_column;
    State start;
  };

  // ^ and \b depend on the byte before a match, so the second automaton reads that byte first.
  Automaton at_start_, after_byte_;
  std::array<State, 256> state_after_;
  std::array<bool, 256> may_start_{};
};

}  // namespace strings
