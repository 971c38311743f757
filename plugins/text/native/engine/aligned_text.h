// Text that can remember where in the original each of its bytes came from.
#pragma once

#include <optional>

#include "buffer.h"
#include "characters.h"

namespace text {

struct TextView {
  TextView part(Range part) const {
    return {slice(bytes, part), origins ? origins + part.begin : nullptr};
  }
  Range origin(size_t position) const { return origins ? origins[position] : Range{}; }

  std::string_view bytes;
  const Range* origins;  // One for each byte; null if nobody wants to know.
};

// The result of rewriting a TextView.
class AlignedText {
 public:
  void start(bool aligned) {
    aligned_ = aligned;
    bytes.clear();
    bytes.room(0);
    origins.clear();
    origins.room(0);
  }
  void start_from(const TextView& source) { start(source.origins != nullptr); }

  void keep(const TextView& source, size_t begin, size_t end) {
    bytes.append(source.bytes.data() + begin, end - begin);
    if (aligned_) origins.append(source.origins + begin, end - begin);
  }
  void put(std::string_view text, Range origin) {
    bytes.append(text);
    if (aligned_) origins.fill(text.size(), origin);
  }

  TextView view() const { return {bytes.view(), aligned_ ? origins.begin() : nullptr}; }

  Buffer<char> bytes;
  Buffer<Range> origins;

 private:
  bool aligned_ = false;
};

// Two texts that take turns as the source and the result of a chain of rewrites.
class TextPair {
 public:
  // rewrite(text, result) returns false if it left the text as it is.
  template <typename Rewrite>
  void apply(TextView& text, Rewrite&& rewrite) {
    AlignedText& result = texts_[next_];
    result.start_from(text);
    if (!rewrite(text, result)) return;
    text = result.view();
    next_ ^= 1;
  }

 private:
  AlignedText texts_[2];
  int next_ = 0;
};

}  // namespace text
