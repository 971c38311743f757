// UTF-8 to code points and back. ONNX Runtime does not check strings, so any bytes may arrive.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace ortx::utf8 {

inline constexpr char32_t kReplacement = 0xFFFD;

inline bool is_continuation(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }

struct Decoded {
  char32_t code_point;  // kReplacement if not valid.
  uint8_t size;         // 1 if not valid.
  bool valid;
};

// The character at `at`, which must be before `end`.
inline Decoded decode(const char* at, const char* end) {
  const char32_t lead = static_cast<uint8_t>(at[0]);
  if (lead < 0x80) return {lead, 1, true};
  const auto low_bits = [at](int i) { return static_cast<char32_t>(at[i] & 0x3F); };
  const ptrdiff_t left = end - at;
  if (lead < 0xE0) {
    if (lead >= 0xC2 && left >= 2 && is_continuation(at[1])) {
      return {(lead & 0x1F) << 6 | low_bits(1), 2, true};
    }
  } else if (lead < 0xF0) {
    if (left >= 3 && is_continuation(at[1]) && is_continuation(at[2])) {
      const char32_t value = (lead & 0x0F) << 12 | low_bits(1) << 6 | low_bits(2);
      if (value >= 0x800 && (value < 0xD800 || value > 0xDFFF)) return {value, 3, true};
    }
  } else if (lead < 0xF5 && left >= 4 && is_continuation(at[1]) && is_continuation(at[2]) &&
             is_continuation(at[3])) {
    const char32_t value = (lead & 0x07) << 18 | low_bits(1) << 12 | low_bits(2) << 6 | low_bits(3);
    if (value >= 0x10000 && value <= 0x10FFFF) return {value, 4, true};
  }
  return {kReplacement, 1, false};
}

inline Decoded decode(std::string_view text, size_t position) {
  return decode(text.data() + position, text.data() + text.size());
}

// Writes up to four bytes, and returns how many.
inline size_t encode(char32_t code_point, char* out) {
  if (code_point < 0x80) {
    out[0] = static_cast<char>(code_point);
    return 1;
  }
  const size_t size = code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
  for (size_t i = size - 1; i > 0; --i, code_point >>= 6) {
    out[i] = static_cast<char>(0x80 | (code_point & 0x3F));
  }
  out[0] = static_cast<char>((0xF00 >> size) | code_point);
  return size;
}

inline void append(std::string& text, char32_t code_point) {
  char bytes[4];
  text.append(bytes, encode(code_point, bytes));
}

inline bool is_valid(std::string_view text) {
  for (size_t i = 0; i < text.size();) {
    const Decoded next = decode(text, i);
    if (!next.valid) return false;
    i += next.size;
  }
  return true;
}

// Each invalid byte becomes U+FFFD.
inline std::u32string to_code_points(std::string_view text) {
  std::u32string code_points;
  for (size_t i = 0; i < text.size();) {
    const Decoded next = decode(text, i);
    code_points += next.code_point;
    i += next.size;
  }
  return code_points;
}

inline std::string from_code_points(std::u32string_view code_points) {
  std::string text;
  for (char32_t code_point : code_points) append(text, code_point);
  return text;
}

}  // namespace ortx::utf8
