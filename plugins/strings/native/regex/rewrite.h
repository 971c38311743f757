// What a match is replaced with.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "range.h"
#include "text_buffer.h"

namespace strings {

// Points into the text that it was read from.
class Rewrite {
 public:
  static Rewrite read_re2(std::string_view text, size_t pattern_groups);
  static Rewrite read_ecma(std::string_view text, size_t pattern_groups);

  // Group 0 included.
  size_t groups_needed() const { return groups_needed_; }

  // `last_end` is where the match before this one ended.
  void append(std::string_view text, size_t last_end, const Range* groups, TextBuffer& out) const {
    for (const Part& part : parts_) {
      switch (part.kind) {
        case Part::kLiteral:
          out.append(part.literal);
          break;
        case Part::kGroup:
          out.append(slice(text, groups[part.group]));
          break;
        case Part::kBefore:
          out.append(slice(text, {last_end, groups[0].begin}));
          break;
        case Part::kAfter:
          out.append(slice(text, {groups[0].end, text.size()}));
          break;
      }
    }
  }

 private:
  struct Part {
    enum Kind { kLiteral, kGroup, kBefore, kAfter } kind;
    std::string_view literal{};
    size_t group = 0;
  };

  void add_group(size_t group);
  // Adds the text before the next `marker`, and removes both. False if there is no marker.
  bool add_literal_before(char marker, std::string_view& text);

  std::vector<Part> parts_;
  size_t groups_needed_ = 1;
};

}  // namespace strings
