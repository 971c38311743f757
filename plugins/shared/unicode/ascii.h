// ASCII text, eight bytes at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace ortx::unicode {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

inline constexpr uint64_t kEachByte = 0x0101010101010101;
inline constexpr uint64_t kHighBits = 0x80 * kEachByte;

inline uint64_t load_word(const char* at) {
  uint64_t word;
  std::memcpy(&word, at, sizeof word);
  return word;
}

// How many bytes of the word come before its first one that is not ASCII.
inline size_t leading_ascii(uint64_t word) {
  return word & kHighBits ? static_cast<size_t>(__builtin_ctzll(word & kHighBits)) / 8 : 8;
}

// The size of the longest prefix that is ASCII.
inline size_t ascii_prefix(std::string_view text) {
  size_t size = 0;
  for (; size + 8 <= text.size(); size += 8) {
    const uint64_t word = load_word(text.data() + size);
    if (word & kHighBits) return size + leading_ascii(word);
  }
  while (size < text.size() && static_cast<uint8_t>(text[size]) < 0x80) ++size;
  return size;
}

// Flips the case of the 26 letters from `first` on ('A' or 'a'); other bytes stay.
inline uint64_t flip_ascii_case(uint64_t word, char first) {
  const uint64_t low = word & ~kHighBits;
  const uint64_t from_first = low + static_cast<uint64_t>(0x80 - first) * kEachByte;
  const uint64_t past_last = low + static_cast<uint64_t>(0x80 - first - 26) * kEachByte;
  return word ^ (from_first & ~past_last & ~word & kHighBits) >> 2;
}

}  // namespace ortx::unicode
