#include "added_tokens.h"

#include "byte_vector.h"
#include "normalizer.h"

namespace text {
namespace {

Trie trie_of(const std::vector<AddedToken>& tokens) {
  std::vector<Trie::Key> keys;
  for (uint32_t i = 0; i < tokens.size(); ++i) keys.push_back({tokens[i].content, i});
  return Trie(keys);
}

size_t pair_at(const char* at) {
  return static_cast<uint8_t>(at[0]) << 8 | static_cast<uint8_t>(at[1]);
}

bool touches_word(std::string_view text, size_t begin, size_t end) {
  const auto is_word = [](char32_t character) {
    return unicode_tables::properties()[character] & unicode_tables::kWord;
  };
  return (begin > 0 && is_word(last_character(text.substr(0, begin)))) ||
         (end < text.size() && is_word(first_character(text.substr(end))));
}

}  // namespace

AddedTokens::AddedTokens(std::vector<AddedToken> tokens, bool special_as_text)
    : tokens_(std::move(tokens)), special_as_text_(special_as_text), trie_(trie_of(tokens_)) {
  for (const AddedToken& token : tokens_) {
    const std::string& content = token.content;
    if (content.empty()) continue;
    if (first_bytes_.find(content[0]) == std::string::npos) first_bytes_ += content[0];
    const size_t followers = content.size() == 1 ? 256 : 1;
    for (size_t i = 0; i < followers; ++i) first_pairs_[pair_at(content.c_str()) + i] = true;
  }
}

// At or past the text's end if there is none.
size_t AddedTokens::next_candidate(std::string_view text, size_t from) const {
  constexpr size_t kFewBytes = 8;
  for (; from < text.size(); from += 32) {
    uint32_t bits = ~uint32_t{0};
    if (first_bytes_.size() <= kFewBytes) {
      const ByteVector low = load_bytes(&text[from]), high = load_bytes(&text[from] + 16);
      bits = 0;
      for (uint8_t byte : first_bytes_) bits |= bits_of(low == byte) | bits_of(high == byte) << 16;
    }
    for (; bits; bits &= bits - 1) {
      const size_t position = from + __builtin_ctz(bits);
      if (position >= text.size() || first_pairs_[pair_at(&text[position])]) return position;
    }
  }
  return from;
}

std::vector<AddedTokens::Part> AddedTokens::split(std::string_view text) const {
  std::vector<Part> parts;
  size_t done = 0, spaces_end = 0;
  for (size_t from = 0; (from = next_candidate(text, from)) < text.size();) {
    const Trie::Match match = trie_.longest(text.substr(from));
    size_t begin = from, end = from + match.size;
    from = std::max(end, from + 1);
    if (match.size == 0) continue;
    const AddedToken& token = tokens_[match.value];
    if (token.special && special_as_text_) continue;
    if (token.single_word && touches_word(text, begin, end)) continue;
    if (token.strip_left) {
      begin = std::max(begin, done);
      begin -= suffix_size(slice(text, range(done, begin)), is_whitespace);
    }
    if (token.strip_right) {
      if (end > spaces_end) spaces_end = end + prefix_size(text.substr(end), is_whitespace);
      end = spaces_end;
    }
    if (done < begin) parts.push_back({range(done, begin), kNoToken});
    if (begin < end) parts.push_back({range(begin, end), token.id});
    done = end;
  }
  if (done < text.size()) parts.push_back({range(done, text.size()), kNoToken});
  return parts;
}

}  // namespace text
