// StringSplit.
#include <ortx/utf8.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "operators.h"
#include "pieces.h"

using namespace strings;

namespace {

// A code point, or for a byte that is not UTF-8 a number that no code point has.
char32_t identify(ortx::utf8::Decoded character, char first_byte) {
  return character.valid ? character.code_point : 0x110000 + static_cast<uint8_t>(first_byte);
}

class Splitter {
 public:
  Splitter(std::string_view delimiters, bool skip_empty)
      : into_characters_(delimiters.empty()), skip_empty_(skip_empty) {
    for (size_t at = 0; at < delimiters.size();) {
      const ortx::utf8::Decoded next = ortx::utf8::decode(delimiters, at);
      may_delimit_[static_cast<uint8_t>(delimiters[at])] = true;
      if (next.code_point >= 0x80) beyond_ascii_.push_back(identify(next, delimiters[at]));
      // Such a byte delimits only outside a character, so every character must be decoded.
      if (!next.valid) std::fill(may_delimit_.begin() + 0x80, may_delimit_.end(), true);
      at += next.size;
    }
    std::sort(beyond_ascii_.begin(), beyond_ascii_.end());
  }

  template <typename Visit>
  void for_each_token(std::string_view text, const Visit& visit) const {
    if (text.empty()) return;
    if (into_characters_) {
      for (size_t at = 0, size; at < text.size(); at += size) {
        size = ortx::utf8::decode(text, at).size;
        visit(std::string_view(text.data() + at, size));
      }
      return;
    }
    size_t token_begin = 0;
    const auto end_token = [&](size_t end, size_t next_begin) {
      if (end > token_begin || !skip_empty_) visit(text.substr(token_begin, end - token_begin));
      token_begin = next_begin;
    };
    size_t decoded_end = 0;
    for (size_t block = 0; block < text.size(); block += 64) {
      for (uint64_t left = candidates(text.substr(block, 64)); left != 0; left &= left - 1) {
        const size_t at = block + __builtin_ctzll(left);
        if (static_cast<uint8_t>(text[at]) < 0x80) {
          end_token(at, at + 1);
        } else if (at >= decoded_end) {
          const ortx::utf8::Decoded next = ortx::utf8::decode(text, at);
          decoded_end = at + next.size;
          if (is_delimiter(identify(next, text[at]))) end_token(at, decoded_end);
        }
      }
    }
    end_token(text.size(), text.size());
  }

 private:
  // A bit for each byte that may start a delimiter: a branch for each would fail at every word.
  // Reads up to seven bytes past the end, which an input allows.
  uint64_t candidates(std::string_view block) const {
    const auto* bytes = reinterpret_cast<const uint8_t*>(block.data());
    uint64_t bits = 0;
    for (size_t i = 0; i < block.size(); i += 8) {
      uint64_t eight = 0;
      for (size_t k = 8; k-- > 0;) eight = 2 * eight + may_delimit_[bytes[i + k]];
      bits |= eight << i;
    }
    return bits & ~uint64_t{0} >> (64 - block.size());
  }

  bool is_delimiter(char32_t character) const {
    return std::binary_search(beyond_ascii_.begin(), beyond_ascii_.end(), character);
  }

  bool into_characters_, skip_empty_;
  std::array<bool, 256> may_delimit_{};  // By a character's first byte.
  std::vector<char32_t> beyond_ascii_;
};

}  // namespace

void kernels::StringSplit(ortx::Context& context, Text text, std::string_view delimiters,
                          bool skip_empty, ortx::Output<int64_t> indices,
                          ortx::Output<ortx::String> values, ortx::Output<int64_t> shape) {
  require_vector("text", text);
  const Splitter splitter(delimiters, skip_empty);

  std::vector<int64_t> row_splits(text.size() + 1);
  for_each_string(context, text, [&](size_t row, std::string_view item) {
    int64_t count = 0;
    splitter.for_each_token(item, [&](std::string_view) { ++count; });
    row_splits[row + 1] = count;
  });
  int64_t* sizes = shape.allocate({2});
  sizes[0] = text.dim(0);
  sizes[1] = *std::max_element(row_splits.begin(), row_splits.end());
  std::partial_sum(row_splits.begin(), row_splits.end(), row_splits.begin());

  int64_t* pairs = indices.allocate({row_splits.back(), 2});
  const ortx::StringWriter writer = values.allocate({row_splits.back()});
  for_each_string(context, text, [&](size_t row, std::string_view item) {
    int64_t position = 0;
    const int64_t first = row_splits[row];
    splitter.for_each_token(item, [&](std::string_view token) {
      const int64_t i = first + position;
      pairs[2 * i] = row;
      pairs[2 * i + 1] = position++;
      writer.set(i, token);
    });
  });
}
