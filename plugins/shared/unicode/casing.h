// Full Unicode casing, which needs no locale. Bytes that are not UTF-8 pass through.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "code_point_map.h"

namespace ortx::unicode {

// How a character bears on whether a neighbouring Σ ends a word.
enum class SigmaContext : uint8_t { kUncased, kCased, kIgnorable };

// One of upper-casing, lower-casing and case folding, as the table decides.
class CaseMapper {
 public:
  // With `sigma_contexts`, Σ becomes ς at the end of a word, as in Python's str.lower. Without,
  // each character is mapped by itself.
  explicit CaseMapper(Span<MappingRun> mapping, Span<Run> sigma_contexts = {});

  // The room that apply() needs for `size` bytes of text.
  static constexpr size_t capacity(size_t size) { return 3 * size + Mapping::kPadding; }

  // Returns the size of the result. All of capacity(text.size()) may be overwritten.
  size_t apply(std::string_view text, char* out) const;
  void append(std::string_view text, std::string& out) const;

  // One character's replacement in UTF-8; empty if it stays as it is.
  std::string_view operator[](char32_t code_point) const { return mapping_[code_point]; }

 private:
  bool is_final_sigma(std::string_view text, size_t position) const;

  Mapping mapping_;
  char first_ascii_letter_;  // Of the 26 that change.
  char32_t contextual_;      // Σ, or no code point.
  CodePointMap<SigmaContext> sigma_contexts_;
};

}  // namespace ortx::unicode
