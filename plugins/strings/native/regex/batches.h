// Running a pattern over a tensor on ONNX Runtime's threads, with either engine.
#pragma once

#include <string_view>

#include "code_points.h"
#include "ecma_matcher.h"
#include "matcher_cache.h"
#include "pieces.h"
#include "re2_matcher.h"

namespace strings {

// The patterns that one input of one node has held. `name` is that input's.
struct Re2Patterns {
  const char* name;
  mutable MatcherCache<Re2Matcher> cache{};

  auto borrow(std::string_view pattern) const { return cache.borrow(pattern, name); }
};

struct EcmaPatterns {
  const char* name;
  bool ignore_case;
  mutable MatcherCache<EcmaMatcher> cache{};

  auto borrow(std::string_view pattern) const { return cache.borrow(pattern, name, ignore_case); }
};

inline void start_batch(Re2Matcher& matcher, const Text& text, size_t begin, size_t end) {
  matcher.start_batch(end - begin, bytes_of(text, begin, end).size());
}

inline void start_batch(EcmaMatcher& matcher, const Text& text, size_t begin, size_t end) {
  if (!all_valid_utf8(text, begin, end)) ortx::fail("text is not valid UTF-8; convert it first");
  matcher.start_batch();
}

// As for_each_piece, but calls body(matcher, begin, end).
template <typename Patterns, typename Body>
void for_each_batch(const ortx::Context& context, const Text& text, const Patterns& patterns,
                    std::string_view pattern, const Body& body) {
  for_each_piece(context, text, [&](size_t begin, size_t end) {
    auto matcher = patterns.borrow(pattern);
    start_batch(*matcher, text, begin, end);
    body(*matcher, begin, end);
  });
}

}  // namespace strings
