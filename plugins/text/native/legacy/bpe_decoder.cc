// From BPE ids back to text.
#include <unordered_map>

#include "attributes.h"
#include "decoding.h"
#include "engine/decoder_steps.h"
#include "operators.h"

namespace {

using ByteTable = std::unordered_map<char32_t, char>;

std::pair<uint32_t, std::string_view> split_numbered(const char* name, std::string_view line,
                                                     uint32_t limit = text::kMaxTokens) {
  const size_t tab = line.find('\t');
  if (tab == line.npos) {
    ortx::fail(name, " has the line '", line, "'; write a number, a tab and its value");
  }
  return {legacy::parse_number(name, line.substr(0, tab), limit), line.substr(tab + 1)};
}

ByteTable read_byte_table(std::string_view attribute) {
  ByteTable table;
  for (const std::string_view line : legacy::filled_lines_of("byte_decoder", attribute)) {
    const auto [code_point, byte] = split_numbered("byte_decoder", line, 0x110000);
    table[code_point] = static_cast<char>(legacy::parse_number("byte_decoder", byte, 256));
  }
  return table;
}

std::string spell(std::string_view token, const ByteTable& table, bool has_byte_tokens) {
  if (const int byte = text::byte_of_token(token); has_byte_tokens && byte >= 0) {
    return {static_cast<char>(byte)};
  }
  std::string bytes;
  for (const char* at = token.data(); at < token.data() + token.size();) {
    const char* start = at;
    const auto found = table.find(text::next_character(at));
    if (found == table.end()) {
      bytes.append(start, at);
    } else {
      bytes += found->second;
    }
  }
  return bytes;
}

}  // namespace

struct kernels::BpeDecoder::State {
  bool is_special(int64_t id) const {
    return static_cast<uint64_t>(id) < special.size() && special[id];
  }

  legacy::Spellings spellings;
  std::vector<bool> special;
  std::string unknown;
  bool spaces_special_tokens;
  // Regrouping by this step turns broken characters into U+FFFD.
  text::DecoderStage repair{{text::DecoderStep::kByteLevel}};
};

kernels::BpeDecoder::BpeDecoder(std::string_view id_vocab, std::string_view byte_decoder,
                                std::string_view added_tokens, std::string_view all_special_ids,
                                bool skip_special_tokens, bool whitespace_token,
                                std::string_view unk_token) {
  auto made = std::make_shared<State>();
  ByteTable table = read_byte_table(byte_decoder);
  const bool has_byte_tokens = table.count(U'▁') > 0;
  if (has_byte_tokens) table = {{U'▁', ' '}};
  uint32_t next_id = 0;
  for (const std::string_view token : legacy::lines_of("id_vocab", id_vocab)) {
    made->spellings.set(next_id++, spell(token, table, has_byte_tokens));
  }
  for (const std::string_view line : legacy::lines_of("added_tokens", added_tokens)) {
    if (line.empty()) continue;
    const auto [id, content] = split_numbered("added_tokens", line);
    made->spellings.set(id, content);
  }
  for (const std::string_view line : legacy::filled_lines_of("all_special_ids", all_special_ids)) {
    const uint32_t id = legacy::parse_number("all_special_ids", line);
    if (id >= made->special.size()) made->special.resize(id + 1);
    made->special[id] = true;
    if (skip_special_tokens) made->spellings.set(id, "");
  }
  legacy::checked("unk_token", unk_token);
  if (!skip_special_tokens) made->unknown = unk_token;
  made->spaces_special_tokens = whitespace_token && !skip_special_tokens;
  state = std::move(made);
}

void kernels::BpeDecoder::operator()(ortx::Context& context, ortx::Tensor<int64_t> ids,
                                     ortx::Output<ortx::String> result) const {
  const State& tables = *state;
  legacy::decode_rows(context, ids, result, [&](ortx::Span<int64_t> row, auto& scratch) {
    text::TokenList& out = scratch.tokens;
    for (size_t i = 0; i < row.size(); ++i) {
      if (tables.spaces_special_tokens && i > 0 &&
          (tables.is_special(row[i - 1]) || tables.is_special(row[i]))) {
        out.bytes.push(' ');
      }
      if (const auto bytes = tables.spellings[row[i]]) {
        out.append_padded(*bytes);
      } else {
        out.bytes.append(tables.unknown);
      }
    }
    tables.repair.regroup(scratch);
    return out.bytes.view();
  });
}
