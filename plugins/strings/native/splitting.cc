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
    for (size_t at = 0; at < text.size();) {
      if (!may_delimit_[static_cast<uint8_t>(text[at])]) {
        ++at;
        continue;
      }
      const ortx::utf8::Decoded next = ortx::utf8::decode(text, at);
      if (next.code_point < 0x80 || is_delimiter(identify(next, text[at]))) {
        end_token(at, at + next.size);
      }
      at += next.size;
    }
    end_token(text.size(), text.size());
  }

  size_t count_tokens(std::string_view text) const {
    size_t count = 0;
    if (into_characters_ || !beyond_ascii_.empty() || text.empty()) {
      for_each_token(text, [&](std::string_view) { ++count; });
      return count;
    }
    // Without branches, which the irregular lengths of words would defeat.
    bool in_gap = true;
    size_t delimiters = 0;
    for (char byte : text) {
      const bool delimits = may_delimit_[static_cast<uint8_t>(byte)];
      count += in_gap & !delimits;
      delimiters += delimits;
      in_gap = delimits;
    }
    return skip_empty_ ? count : delimiters + 1;
  }

 private:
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
    row_splits[row + 1] = splitter.count_tokens(item);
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
