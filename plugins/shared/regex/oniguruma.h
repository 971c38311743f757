// Patterns in the syntax of Oniguruma, the engine of Hugging Face's tokenizers.
#pragma once

#include <ortx/utf8.h>

#include <cstddef>
#include <string_view>

#include "regex.h"

namespace ortx::regex {

// A Regex that matches exactly what `pattern` matches in tokenizers. Throws ortx::Error, naming
// the construct, for a pattern that is invalid or has no exact equivalent.
Regex compile_oniguruma(std::string_view pattern);

// Calls found(begin, end) for each match in `text`, which must be UTF-8, in the way that
// tokenizers iterates: an empty match where the last match ended is skipped.
template <typename Found>
void for_each_oniguruma_match(Matcher& matcher, std::string_view text, Found&& found) {
  matcher.reset_unchecked(text);
  size_t last_end = std::string_view::npos;
  for (size_t from = 0; from <= text.size() && matcher.find(from);) {
    const size_t begin = matcher.begin(), end = matcher.end();
    if (begin == end && end == last_end) {
      from += from < text.size() ? utf8::decode(text, from).size : 1;
      continue;
    }
    from = last_end = end;
    found(begin, end);
  }
}

}  // namespace ortx::regex
