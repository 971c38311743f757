// Checking UTF-8 without a branch for each character.
#pragma once

#include <string_view>

#include "byte_vector.h"

namespace ortx::bytewise {

// 16 readable bytes must follow the text, as they do an input.
inline bool is_utf8(std::string_view text) {
  uint64_t faults = 0, owed = 0;  // A bit for each continuation byte that is due.
  for (size_t at = 0; at < text.size(); at += 16) {
    const ByteVector bytes = load_bytes(&text[at]), next = load_bytes(&text[at] + 1);
    const uint32_t inside = text.size() - at < 16 ? (1u << (text.size() - at)) - 1 : 0xFFFF;
    const auto where = [&](ByteTruths truths) { return bits_of(truths) & inside; };
    const uint32_t high = where(bytes >= 0x80);
    if ((high | owed) == 0) continue;
    const uint32_t leads = where(bytes >= 0xC0);
    owed |= leads << 1 | where(bytes >= 0xE0) << 2 | where(bytes >= 0xF0) << 3;
    faults |= (owed & 0xFFFF) ^ (high & ~leads);
    owed >>= 16;
    // Overlong forms, surrogates, and what lies past U+10FFFF.
    faults |= where(((bytes & 0xFE) == 0xC0) | (bytes > 0xF4) | ((bytes == 0xE0) & (next < 0xA0)) |
                    ((bytes == 0xED) & (next >= 0xA0)) | ((bytes == 0xF0) & (next < 0x90)) |
                    ((bytes == 0xF4) & (next >= 0x90)));
  }
  return (faults | owed) == 0;
}

}  // namespace ortx::bytewise
