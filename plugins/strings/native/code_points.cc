#include "code_points.h"

#include <ortx/utf8.h>

#include <cstdint>
#include <cstring>

#include "unicode/ascii.h"

namespace strings {
namespace {

using ortx::unicode::kEachByte;
using ortx::unicode::kHighBits;
using ortx::unicode::load_word;

// Non-zero if byte `at` cannot follow the three before it. Free of branches, to be vectorised.
inline uint8_t breaks_utf8(const uint8_t* at) {
  const uint8_t byte = at[0], last = at[-1];
  const uint8_t must_continue = (last >= 0xC0) | (at[-2] >= 0xE0) | (at[-3] >= 0xF0);
  const uint8_t continues = (byte & 0xC0) == 0x80;
  const uint8_t overlong =
      ((last & 0xFE) == 0xC0) | ((last == 0xE0) & (byte < 0xA0)) | ((last == 0xF0) & (byte < 0x90));
  const uint8_t surrogate = (last == 0xED) & (byte >= 0xA0);
  const uint8_t too_large = (last > 0xF4) | ((last == 0xF4) & (byte >= 0x90));
  return (must_continue ^ continues) | overlong | surrogate | too_large;
}

bool is_ascii(std::string_view bytes) {
  uint8_t all = 0;
  for (char byte : bytes) all |= byte;
  return all < 0x80;
}

bool is_valid_utf8(std::string_view text) {
  if (text.size() < 3) return ortx::utf8::is_valid(text);
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  uint8_t broken = 0;
  for (size_t i = 3; i < text.size(); ++i) broken |= breaks_utf8(bytes + i);
  // The two ends, as if NULs lay beyond them.
  const uint8_t head[] = {0, 0, 0, bytes[0], bytes[1], bytes[2]};
  const uint8_t* last = bytes + text.size() - 1;
  const uint8_t tail[] = {last[-2], last[-1], last[0], 0};
  for (size_t i = 3; i < 6; ++i) broken |= breaks_utf8(head + i);
  return !(broken | breaks_utf8(tail + 3));
}

size_t count_continuations(uint64_t word) {
  return ((word & ~(word << 1) & kHighBits) >> 7) * kEachByte >> 56;
}

}  // namespace

void require_utf8(const char* name, std::string_view text) {
  if (!is_valid_utf8(text)) ortx::fail(name, " is not valid UTF-8; convert it first");
}

bool all_valid_utf8(const Text& text, size_t begin, size_t end) {
  const std::string_view bytes = bytes_of(text, begin, end);
  if (is_ascii(bytes)) return true;
  for (size_t i = begin; i < end; ++i) {
    if (!text[i].empty() && ortx::utf8::is_continuation(text[i][0])) return false;
  }
  return is_valid_utf8(bytes);
}

size_t count_in_valid_utf8(std::string_view text) {
  size_t count = text.size();
  const size_t whole = text.size() & ~size_t{7};
  for (size_t i = 0; i < whole; i += 8) count -= count_continuations(load_word(text.data() + i));
  const uint64_t inside = (uint64_t{1} << 8 * (text.size() - whole)) - 1;
  return count - count_continuations(load_word(text.data() + whole) & inside);
}

size_t count_code_points(std::string_view text) {
  size_t count = ortx::unicode::ascii_prefix(text);
  for (size_t i = count; i < text.size(); ++count) i += ortx::utf8::decode(text, i).size;
  return count;
}

size_t skip_code_points(std::string_view text, size_t position, size_t count) {
  if (count >= text.size() - position) return text.size();
  const size_t ascii = ortx::unicode::ascii_prefix(text.substr(position, count));
  position += ascii;
  for (count -= ascii; count > 0 && position < text.size(); --count) {
    position += ortx::utf8::decode(text, position).size;
  }
  return position;
}

}  // namespace strings
