// From ids to text. A Decoder is made once and shared by all threads.
#pragma once

#include <memory>
#include <string_view>

#include "aligned_text.h"
#include "description.h"
#include "pattern.h"

namespace text {

// Strings, back to back.
struct TokenList {
  void clear() {
    bytes.clear();
    bytes.room(0);
    ends.clear();
  }
  void end_token() { ends.push(static_cast<uint32_t>(bytes.size())); }
  size_t size() const { return ends.size(); }
  std::string_view operator[](size_t i) const {
    return slice(bytes.view(), {i == 0 ? 0 : ends[i - 1], ends[i]});
  }

  // The same as bytes.append() for a text that is followed by padding.
  void append_padded(std::string_view text) {
    if (text.size() > 16) return bytes.append(text);
    std::memcpy(bytes.extend(text.size()), text.data(), 16);
  }

  Buffer<char> bytes;
  Buffer<uint32_t> ends;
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
