// Stepping through text that is known to be UTF-8.
#pragma once

#include <ortx/utf8.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace text {

// SentencePiece's stand-in for a space.
inline constexpr std::string_view kSpaceMark = "\xE2\x96\x81";
inline constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";

// Positions in a text; the end is excluded.
struct Range {
  uint32_t begin, end;
};

inline Range range(size_t begin, size_t end) {
  return {static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
}

inline std::string_view slice(std::string_view text, Range part) {
  return {text.data() + part.begin, part.end - part.begin};
}

inline bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

inline bool ends_with(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

inline size_t character_size(char lead) {
  const uint8_t byte = static_cast<uint8_t>(lead);
  return 1 + (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0);
}

// Returns the character at `at`, and steps past it.
inline char32_t next_character(const char*& at) {
  const char32_t lead = static_cast<uint8_t>(*at++);
  if (lead < 0x80) return lead;
  char32_t value = lead << 6 | (*at++ & 0x3F);
  if (lead < 0xE0) return value & 0x7FF;
  value = value << 6 | (*at++ & 0x3F);
  if (lead < 0xF0) return value & 0xFFFF;
  return (value << 6 | (*at++ & 0x3F)) & 0x1FFFFF;
}

// Of a text that is not empty.
inline char32_t first_character(std::string_view text) {
  const char* at = text.data();
  return next_character(at);
}

inline char32_t last_character(std::string_view text) {
  const char* at = &text.back();
  while (ortx::utf8::is_continuation(*at)) --at;
  return next_character(at);
}

inline size_t count_characters(std::string_view text) {
  size_t count = 0;
  for (char byte : text) count += !ortx::utf8::is_continuation(byte);
  return count;
}

// The size in bytes of the longest prefix whose characters all pass the test.
template <typename Test>
size_t prefix_size(std::string_view text, Test&& test) {
  size_t size = 0;
  while (size < text.size() && test(first_character(text.substr(size)))) {
    size += character_size(text[size]);
  }
  return size;
}

template <typename Test>
size_t suffix_size(std::string_view text, Test&& test) {
  std::string_view rest = text;
  while (!rest.empty() && test(last_character(rest))) {
    while (ortx::utf8::is_continuation(rest.back())) rest.remove_suffix(1);
    rest.remove_suffix(1);
  }
  return text.size() - rest.size();
}

// Turns byte offsets that are near each other into character offsets.
class CharacterCounter {
 public:
  explicit CharacterCounter(std::string_view text) : text_(text) {}

  uint32_t at(size_t position) {
    for (; position_ < position; ++position_)
      count_ += !ortx::utf8::is_continuation(text_[position_]);
    while (position_ > position) count_ -= !ortx::utf8::is_continuation(text_[--position_]);
    return count_;
  }

 private:
  std::string_view text_;
  size_t position_ = 0;
  uint32_t count_ = 0;
};

}  // namespace text
