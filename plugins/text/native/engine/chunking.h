// Finding the cuts that CutRules allows, 64 bytes at a time.
#pragma once

#include "buffer.h"
#include "byte_vector.h"

namespace text {

// A bit for each cut before one of the 64 bytes from `at` on. Also reads the byte before.
inline uint64_t find_cuts(const char* at, bool at_punctuation) {
  const auto is_alphanumeric = [](ByteVector bytes) {
    return ((bytes | 0x20) - 'a' < 26) | (bytes - '0' < 10);
  };
  uint64_t cuts = 0;
  for (int i = 0; i < 64; i += 16) {
    const ByteVector before = load_bytes(at + i - 1), after = load_bytes(at + i);
    ByteTruths found = (after == ' ') & (before > ' ');
    if (at_punctuation) {
      const ByteTruths is_visible = (after - '!' < 0x7F - '!') & (after != '\'');
      found |= is_alphanumeric(before) & ~is_alphanumeric(after) & (is_visible | (after == '\n'));
    }
    cuts |= uint64_t{bits_of(found)} << i;
  }
  return cuts;
}

}  // namespace text
