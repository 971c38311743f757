// From ids to text. A Decoder is made once and shared by all threads.
#pragma once

#include <memory>
#include <string_view>

#include "aligned_text.h"
#include "byte_vector.h"
#include "description.h"
#include "pattern.h"

namespace text {

// Strings, back to back. Call clear() first.
struct TokenList {
  void clear() {
    bytes.reset(0);
    *bounds.reset(1) = 0;
  }
  void end_token() { bounds.push(static_cast<uint32_t>(bytes.size())); }
  size_t size() const { return bounds.size() - 1; }
  std::string_view operator[](size_t i) const {
    return slice(bytes.view(), {bounds[i], bounds[i + 1]});
  }

  void append_tokens(const TokenList& table, const uint32_t* ids, size_t count) {
    const uint32_t* const from = table.bounds.begin();
    const char* const source = table.bytes.begin();
    uint32_t* const to = bounds.extend(count) - 1;
    size_t total = bytes.size();
    for (size_t i = 0; i < count; ++i)
      to[i + 1] = static_cast<uint32_t>(total += from[ids[i] + 1] - from[ids[i]]);
    bytes.extend(total - bytes.size());
    char* const target = bytes.begin();
    for (size_t i = 0; i < count; ++i)
      copy_padded(target + to[i], source + from[ids[i]], to[i + 1] - to[i]);
  }

  // The same as bytes.append() for a text that is followed by padding.
  void append_padded(std::string_view text) {
    copy_padded(bytes.extend(text.size()), text.data(), text.size());
  }

  Buffer<char> bytes;
  Buffer<uint32_t> bounds;
};

// One thread's memory. It must not outlive a Decoder that it has served.
struct DecoderScratch {
  Buffer<uint32_t> ids;
  TokenList tokens, next_tokens;
  Buffer<char> token, next_token;
  Buffer<Range> matches;
  Matchers matchers;
  AlignedText denormalized;
};

class Decoder {
 public:
  virtual ~Decoder() = default;

  // The text is valid until the scratch is used again.
  virtual std::string_view decode(const int64_t* ids, size_t count,
                                  DecoderScratch& scratch) const = 0;
};

// As in tokenizers, ids that no token has are left out; in a SentencePiece model they are an error.
std::unique_ptr<Decoder> make_decoder(const Description& description, bool skip_special_tokens);
std::unique_ptr<Decoder> make_sentencepiece_decoder(const Description& description);

}  // namespace text
