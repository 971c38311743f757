// What models give for text that their vocabulary lacks.
#pragma once

#include <algorithm>
#include <array>

#include "description.h"
#include "tokens.h"

namespace text {

class Unknown {
 public:
  explicit Unknown(const ModelDescription& description)
      : name_(description.unknown_token),
        id_(name_ ? description.vocabulary.find(*name_) : description.unknown_id),
        byte_fallback_(description.byte_fallback) {
    for (size_t byte = 0; byte < byte_ids_.size(); ++byte) {
      byte_ids_[byte] = description.vocabulary.find(byte_token(static_cast<uint8_t>(byte)));
    }
  }

  uint32_t id() const {
    if (id_ != kNoToken) return id_;
    ortx::fail("the text needs the unknown token, but ",
               name_ ? "'" + *name_ + "' is not in the vocabulary" : "the model has none",
               "; add it to the tokenizer");
  }

  uint32_t byte_id(char byte) const { return byte_ids_[static_cast<uint8_t>(byte)]; }

  bool falls_back_to_bytes(std::string_view text) const {
    return byte_fallback_ && std::none_of(text.begin(), text.end(),
                                          [&](char byte) { return byte_id(byte) == kNoToken; });
  }

  // SentencePiece's way: the bytes, or else one token for a whole run of unknown pieces.
  void add_piece(std::string_view word, Range piece, Tokens& out) const {
    if (byte_fallback_) {
      for (uint32_t i = piece.begin; i < piece.end; ++i) {
        out.add(byte_id(word[i]), {piece.begin, i + 1 < piece.end ? piece.begin : piece.end});
      }
    } else if (piece.begin == 0 || out.ids.back() != id_) {
      out.add(id_, piece);
    } else if (out.with_places) {
      out.places.back().range.end = piece.end;
    }
  }

 private:
  std::optional<std::string> name_;
  uint32_t id_;
  bool byte_fallback_;
  std::array<uint32_t, 256> byte_ids_;
};

}  // namespace text
