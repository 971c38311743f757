#include "code_points.h"

#include <ortx/utf8.h>

#include <cstdint>
#include <cstring>

#include "unicode/ascii.h"
#include "unicode/utf8_check.h"

namespace strings {
namespace {

using ortx::unicode::kEachByte;
using ortx::unicode::kHighBits;
using ortx::unicode::load_word;

size_t count_continuations(uint64_t word) {
  return ((word & ~(word << 1) & kHighBits) >> 7) * kEachByte >> 56;
}

}  // namespace

void require_utf8(const char* name, std::string_view text) {
  if (!ortx::utf8::is_valid(text)) ortx::fail(name, " is not valid UTF-8; convert it first");
}

bool all_valid_utf8(const Text& text, size_t begin, size_t end) {
  const std::string_view bytes = bytes_of(text, begin, end);
  if (ortx::unicode::ascii_prefix(bytes) == bytes.size()) return true;
  for (size_t i = begin; i < end; ++i) {
    if (!text[i].empty() && ortx::utf8::is_continuation(text[i][0])) return false;
  }
  return ortx::bytewise::is_utf8(bytes);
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
