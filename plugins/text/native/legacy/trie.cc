// RWKV's tokenizer, which takes the longest token that matches.
#include "engine/trie.h"

#include <charconv>

#include "attributes.h"
#include "decoding.h"
#include "operators.h"

namespace {

// Takes what follows a backslash off `rest`.
std::optional<char32_t> take_escape(std::string_view& rest, bool is_bytes) {
  if (rest.empty()) return std::nullopt;
  const char name = rest[0];
  rest.remove_prefix(1);
  if (const size_t i = std::string_view("\\'\"abfnrtv").find(name); i != rest.npos) {
    return "\\'\"\a\b\f\n\r\t\v"[i];
  }
  const size_t digits = name == 'x' ? 2 : is_bytes ? 0 : name == 'u' ? 4 : name == 'U' ? 8 : 0;
  if (digits == 0 || rest.size() < digits) return std::nullopt;
  uint32_t value = 0;
  const char* end = rest.data() + digits;
  if (std::from_chars(rest.data(), end, value, 16).ptr != end) return std::nullopt;
  rest.remove_prefix(digits);
  if (value > 0x10FFFF || (value >= 0xD800 && value < 0xE000)) return std::nullopt;
  return value;
}

// The bytes of a string or bytes literal as Python's repr writes it; empty if it is malformed.
std::string read_literal(std::string_view literal) {
  const bool is_bytes = text::starts_with(literal, "b");
  literal.remove_prefix(is_bytes);
  const char quote = literal.size() < 2 ? '\0' : literal[0];
  if ((quote != '\'' && quote != '"') || literal.back() != quote) return "";
  std::string bytes;
  for (std::string_view rest = literal.substr(1, literal.size() - 2); !rest.empty();) {
    const char next = rest[0];
    rest.remove_prefix(1);
    if (next == quote || (is_bytes && static_cast<uint8_t>(next) >= 0x80)) return "";
    const auto value = next == '\\' ? take_escape(rest, is_bytes) : static_cast<uint8_t>(next);
    if (!value) return "";
    if (next == '\\' && !is_bytes) {
      ortx::utf8::append(bytes, *value);
    } else {
      bytes += static_cast<char>(*value);
    }
  }
  return bytes;
}

std::vector<std::pair<uint32_t, std::string>> read_vocabulary(std::string_view vocab) {
  std::vector<std::pair<uint32_t, std::string>> tokens;
  for (const std::string_view line : legacy::filled_lines_of("vocab", vocab)) {
    const size_t first = line.find(' '), last = line.rfind(' ');
    std::string bytes = first == last ? "" : read_literal(line.substr(first + 1, last - first - 1));
    const uint32_t id = bytes.empty() ? 0 : legacy::parse_number("vocab", line.substr(0, first));
    if (id == 0 || bytes.size() != legacy::parse_number("vocab", line.substr(last + 1))) {
      ortx::fail("vocab has the line '", line,
                 "'; write an id from 1, a Python literal and its size in bytes");
    }
    tokens.emplace_back(id, std::move(bytes));
  }
  return tokens;
}

}  // namespace

// The engine's trie steps by characters, so each byte is stored as the character of that number.
struct kernels::TrieTokenizer::State {
  explicit State(const std::vector<text::Trie::Key>& keys) : trie(keys) {
    for (char32_t byte = 0; byte < 256; ++byte) codes[byte] = trie.code(byte);
  }

  // Returns the end of the ids.
  uint32_t* encode(std::string_view text, uint32_t* ids) const {
    const auto* at = reinterpret_cast<const uint8_t*>(text.data());
    for (const uint8_t* const end = at + text.size(); at < end;) {
      uint32_t id = text::kNoToken;
      text::Trie::Node node = text::Trie::kRoot;
      for (const uint8_t* next = at; next < end && trie.step(node, codes[*next++]);) {
        if (trie.value(node) == text::kNoToken) continue;
        id = trie.value(node);
        at = next;
      }
      if (id == text::kNoToken) ortx::fail("no token covers the byte ", *at, "; add it to vocab");
      *ids++ = id;
    }
    return ids;
  }

  text::Trie trie;
  uint32_t codes[256];
};

kernels::TrieTokenizer::TrieTokenizer(std::string_view vocab) {
  auto tokens = read_vocabulary(vocab);
  std::vector<text::Trie::Key> keys;
  for (auto& [id, bytes] : tokens) {
    std::string characters;
    for (const uint8_t byte : bytes) ortx::utf8::append(characters, byte);
    bytes = std::move(characters);
    keys.push_back({bytes, id});
  }
  state = std::make_shared<State>(keys);
}

void kernels::TrieTokenizer::operator()(ortx::Context& context, ortx::Tensor<ortx::String> texts,
                                        ortx::Output<int64_t> result) const {
  // A text has no more tokens than bytes, so its ids can start where its bytes do.
  text::Buffer<uint32_t> ids;
  ids.reset(texts.bytes().size());
  const auto ids_of = [&](size_t row) { return ids.begin() + texts.offsets()[row]; };
  std::vector<int64_t> counts(texts.size());
  const size_t grain = text::copying_grain(texts.size(), 4 * texts.bytes().size());
  context.parallel_for(texts.size(), grain, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      counts[row] = state->encode(texts[row], ids_of(row)) - ids_of(row);
    }
  });

  const int64_t width = counts.empty() ? 0 : *std::max_element(counts.begin(), counts.end());
  std::vector<int64_t> shape = texts.shape().to_vector();
  shape.push_back(width);
  int64_t* out = result.allocate(shape);
  context.parallel_for(texts.size(), grain, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      std::fill_n(std::copy_n(ids_of(row), counts[row], out + row * width), width - counts[row], 0);
    }
  });
}

struct kernels::TrieDetokenizer::State : legacy::Spellings {};

kernels::TrieDetokenizer::TrieDetokenizer(std::string_view vocab) {
  auto made = std::make_shared<State>();
  made->set(0, "");
  for (const auto& [id, bytes] : read_vocabulary(vocab)) made->set(id, bytes);
  state = std::move(made);
}

void kernels::TrieDetokenizer::operator()(ortx::Context& context, ortx::Tensor<int64_t> ids,
                                          ortx::Output<ortx::String> result) const {
  legacy::decode_rows(context, ids, result, [&](ortx::Span<int64_t> row, auto& scratch) {
    for (const int64_t id : row) {
      const std::optional<std::string_view> bytes = (*state)[id];
      if (!bytes) ortx::fail("the id ", id, " is not in vocab");
      scratch.tokens.append_padded(*bytes);
    }
    const std::string_view joined = scratch.tokens.bytes.view();
    if (!ortx::utf8::is_valid(joined)) {
      ortx::fail("a row is not valid UTF-8; pass the ids of whole characters");
    }
    return joined;
  });
}
