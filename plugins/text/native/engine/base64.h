#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace text {

// Ignores whitespace and padding. Nothing if `text` has any other character outside the alphabet.
inline std::optional<std::string> decode_base64(std::string_view text) {
  std::string bytes;
  uint32_t bits = 0, count = 0;
  for (char c : text) {
    const int digit = c >= 'A' && c <= 'Z'   ? c - 'A'
                      : c >= 'a' && c <= 'z' ? c - 'a' + 26
                      : c >= '0' && c <= '9' ? c - '0' + 52
                      : c == '+'             ? 62
                      : c == '/'             ? 63
                                             : -1;
    if (c == '=' || c == ' ' || (c >= '\t' && c <= '\r')) continue;
    if (digit < 0) return std::nullopt;
    bits = bits << 6 | digit;
    if ((count += 6) >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

}  // namespace text
