// StringUpper and StringLower.
#include "operators.h"
#include "pieces.h"
#include "text_buffer.h"
#include "unicode/ascii.h"
#include "unicode_tables.h"

using namespace strings;

namespace {

using ortx::unicode::CaseMapper;

// Flips the case of the ASCII letters from `first` on, and returns whether all bytes were ASCII.
// Reads and writes up to seven bytes past the end.
bool flip_ascii_letters(std::string_view text, char first, char* out) {
  uint64_t seen = 0;
  for (size_t i = 0; i < text.size(); i += 8) {
    const uint64_t word = ortx::unicode::load_word(text.data() + i);
    const uint64_t flipped = ortx::unicode::flip_ascii_case(word, first);
    std::memcpy(out + i, &flipped, 8);
    seen |= word;
  }
  return !(seen & ortx::unicode::kHighBits);
}

// `mapper` gives the table for all of Unicode, which ASCII text then never loads; null for none.
void change_case(const ortx::Context& context, const Text& text, char first_letter,
                 const CaseMapper& (*mapper)(), const ortx::Output<ortx::String>& result) {
  const ortx::StringWriter writer = result.allocate(text.shape());
  for_each_piece(context, text, [&](size_t begin, size_t end) {
    TextBuffer buffer(context);
    for (size_t i = begin; i < end; ++i) {
      const std::string_view item = text[i];
      char* out = buffer.room(item.size() + 8);
      if (flip_ascii_letters(item, first_letter, out) || !mapper) {
        writer.set(i, {out, item.size()});
      } else {
        out = buffer.room(CaseMapper::capacity(item.size()));
        writer.set(i, {out, mapper().apply(item, out)});
      }
    }
  });
}

}  // namespace

void kernels::StringUpper(ortx::Context& context, Text text, std::string_view encoding,
                          ortx::Output<ortx::String> result) {
  if (!encoding.empty() && encoding != "utf-8") {
    ortx::fail("encoding is \"", encoding, "\"; use \"utf-8\", or \"\" for ASCII only");
  }
  change_case(context, text, 'a', encoding.empty() ? nullptr : unicode_tables::upper, result);
}

void kernels::StringLower(ortx::Context& context, Text text, ortx::Output<ortx::String> result) {
  change_case(context, text, 'A', unicode_tables::lower, result);
}
