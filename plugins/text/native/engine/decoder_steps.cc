#include "decoder_steps.h"

#include "byte_alphabet.h"
#include "unicode/utf8_check.h"

namespace text {
namespace {

// Runs write(out) on the buffer that the token being rewritten is not in.
template <typename Write>
std::string_view rewritten(DecoderScratch& scratch, Write&& write) {
  scratch.next_token.clear();
  scratch.next_token.room(0);
  write(scratch.next_token);
  scratch.token.swap(scratch.next_token);
  return scratch.token.view();
}

std::string_view replace(std::string_view token, std::string_view from, std::string_view to,
                         DecoderScratch& scratch) {
  if (token.find(from) == token.npos) return token;
  return rewritten(scratch, [&](Buffer<char>& out) {
    for (size_t at; (at = token.find(from)) != token.npos;) {
      out.append(token.substr(0, at));
      out.append(to);
      if (token.empty()) break;
      if (from.empty()) out.append(token.substr(0, at = character_size(token[0])));
      token.remove_prefix(at + from.size());
    }
    out.append(token);
  });
}

std::string_view clean_up(std::string_view token, DecoderScratch& scratch) {
  constexpr std::string_view kRules[][2] = {{" .", "."},     {" ?", "?"},           {" !", "!"},
                                            {" ,", ","},     {" ' ", "'"},          {" n't", "n't"},
                                            {" 'm", "'m"},   {" do not", " don't"}, {" 's", "'s"},
                                            {" 've", "'ve"}, {" 're", "'re"}};
  if (token.find(' ') == token.npos) return token;
  for (const auto& rule : kRules) token = replace(token, rule[0], rule[1], scratch);
  return token;
}

std::string_view after_space(std::string_view token, DecoderScratch& scratch) {
  return rewritten(scratch, [&](Buffer<char>& out) {
    out.push(' ');
    out.append(token);
  });
}

// A token with any character outside the alphabet stays as it is.
std::string_view unspell(std::string_view token, DecoderScratch& scratch) {
  const auto is_byte = [](char32_t character) { return kByteAlphabet.byte(character) >= 0; };
  if (prefix_size(token, is_byte) < token.size()) return token;
  return rewritten(scratch, [&](Buffer<char>& out) {
    for (const char* at = token.data(); at < token.data() + token.size();) {
      out.push(static_cast<char>(kByteAlphabet.byte(next_character(at))));
    }
  });
}

// The bytes at the start of `text` that begin a character but do not finish it; at least one.
size_t broken_size(std::string_view text) {
  size_t size = 1;
  for (; size < std::min<size_t>(text.size(), 3); ++size) {
    char completed[4] = {0, '\x80', '\x80', '\x80'};
    text.copy(completed, size + 1);
    const ortx::utf8::Decoded decoded = ortx::utf8::decode(completed, completed + 4);
    if (!decoded.valid) break;
  }
  return size;
}

void repair_utf8(DecoderScratch& scratch) {
  const std::string_view text = scratch.tokens.bytes.view();
  if (is_utf8(text)) return;
  Buffer<char>& out = scratch.next_tokens.bytes;
  out.clear();
  size_t done = 0;
  for (size_t i = 0; i < text.size();) {
    const ortx::utf8::Decoded next = ortx::utf8::decode(text, i);
    if (next.valid) {
      i += next.size;
      continue;
    }
    out.append(slice(text, range(done, i)));
    out.append(kReplacementCharacter);
    done = i += broken_size(text.substr(i));
  }

  out.append(text.substr(done));
  scratch.tokens.bytes.swap(out);
}

// tokenizers also reads "<0x+A>" as a byte.
int fallback_byte(std::string_view token) {
  return starts_with(token, "<0x+") ? byte_of_token(ortx::concat("<0x0", token.substr(4)))
                                    : byte_of_token(token);
}

void join_fallback_bytes(const TokenList& tokens, TokenList& out) {
  for (size_t i = 0; i < tokens.size();) {
    const size_t start = out.bytes.size();
    for (int byte; i < tokens.size() && (byte = fallback_byte(tokens[i])) >= 0; ++i) {
      out.bytes.push(static_cast<char>(byte));
    }
    const std::string_view run = out.bytes.view().substr(start);
    if (run.empty()) {
      out.append_padded(tokens[i++]);
    } else if (!ortx::utf8::is_valid(run)) {
      out.bytes.truncate(start);
      for (size_t left = run.size(); left > 0; --left) {
        out.bytes.append(kReplacementCharacter);
        if (left > 1) out.end_token();
      }
    }
    out.end_token();
  }
}

}  // namespace

bool DecoderStage::joins_all() const {
  return step_.kind == DecoderStep::kByteLevel || step_.kind == DecoderStep::kFuse;
}

bool DecoderStage::regroups() const {
  return joins_all() || step_.kind == DecoderStep::kByteFallback || step_.kind == DecoderStep::kCtc;
}

std::string_view DecoderStage::rewrite(std::string_view token, bool is_first, bool is_last,
                                       DecoderScratch& scratch) const {
  const std::string_view text = step_.text;
  switch (step_.kind) {
    case DecoderStep::kJoinWithSpaces:
      return is_first ? token : after_space(token, scratch);
    case DecoderStep::kByteLevel:
      return unspell(token, scratch);
    case DecoderStep::kMetaspace:
      return replace(token, text, is_first && step_.flag ? "" : " ", scratch);
    case DecoderStep::kBpeSuffix:
      return replace(token, text, is_last ? "" : " ", scratch);
    case DecoderStep::kWordPiece:
      if (!is_first) {
        token = starts_with(token, text) ? token.substr(text.size()) : after_space(token, scratch);
      }
      return step_.flag ? clean_up(token, scratch) : token;
    case DecoderStep::kStrip:
      for (size_t i = 0; i < step_.start && starts_with(token, text); ++i)
        token.remove_prefix(text.size());
      for (size_t i = 0; i < step_.stop && ends_with(token, text); ++i)
        token.remove_suffix(text.size());
      return token;
    case DecoderStep::kReplace:
      scratch.matches.clear();
      if (!token.empty()) pattern_.find_all(token, scratch.matchers, scratch.matches);
      return rewritten(scratch, [&](Buffer<char>& out) {
        uint32_t done = 0;
        for (const Range& match : scratch.matches) {
          out.append(slice(token, {std::exchange(done, match.end), match.begin}));
          out.append(text);
          check_growth(token.size(), out.size());
        }
        out.append(token.substr(done));
      });
    default:
      return token;
  }
}

void DecoderStage::rewrite_all(DecoderScratch& scratch) const {
  if (regroups() && step_.kind != DecoderStep::kByteLevel) return;
  const TokenList& tokens = scratch.tokens;
  TokenList& out = scratch.next_tokens;
  out.clear();
  for (size_t i = 0; i < tokens.size(); ++i) {
    out.append_padded(rewrite(tokens[i], i == 0, i + 1 == tokens.size(), scratch));
    out.end_token();
  }
  std::swap(scratch.tokens, out);
}

void DecoderStage::regroup(DecoderScratch& scratch) const {
  if (joins_all()) {
    if (step_.kind == DecoderStep::kByteLevel) repair_utf8(scratch);
    scratch.tokens.bounds.truncate(1);
    scratch.tokens.end_token();
  } else if (regroups()) {
    scratch.next_tokens.clear();
    if (step_.kind == DecoderStep::kCtc) {
      collapse(scratch);
    } else {
      join_fallback_bytes(scratch.tokens, scratch.next_tokens);
    }
    std::swap(scratch.tokens, scratch.next_tokens);
  }
}

void DecoderStage::collapse(DecoderScratch& scratch) const {
  const TokenList& tokens = scratch.tokens;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (i > 0 && tokens[i] == tokens[i - 1]) continue;
    std::string_view token = replace(tokens[i], step_.text, "", scratch);
    if (step_.flag) token = replace(clean_up(token, scratch), step_.pattern.text, " ", scratch);
    if (token.empty()) continue;
    scratch.next_tokens.append_padded(token);
    scratch.next_tokens.end_token();
  }
}

}  // namespace text
