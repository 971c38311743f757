// Where a match, a group or a token lies.
#pragma once

#include <cstddef>
#include <string_view>

namespace strings {

// Byte positions in a string.
struct Range {
  static constexpr size_t kUnset = ~size_t{0};

  size_t begin = kUnset, end = kUnset;

  // False for a group that took no part in the match. Its size is then 0.
  bool is_set() const { return begin != kUnset; }
  size_t size() const { return end - begin; }
};

inline std::string_view slice(std::string_view text, Range range) {
  return {text.data() + (range.is_set() ? range.begin : 0), range.size()};
}

}  // namespace strings
