#include "decoder.h"
#include "sentencepiece_normalizer.h"

namespace text {
namespace {

class SentencePieceDecoder final : public Decoder {
 public:
  explicit SentencePieceDecoder(const Description& description)
      : types_(description.model.piece_types),
        squeezes_(description.sentencepiece_rules->remove_extra_whitespace),
        drops_first_space_(squeezes_ || description.sentencepiece_rules->add_dummy_prefix),
        denormalizer_rules_(description.sentencepiece.denormalizer) {
    if (!denormalizer_rules_.character_map.empty()) denormalizer_.emplace(denormalizer_rules_);
    surfaces_.clear();
    for (uint32_t id = 0; id < types_.size(); ++id) {
      std::string_view piece = *description.model.vocabulary.token(id);
      starts_with_mark_.push_back(starts_with(piece, kSpaceMark));
      if (types_[id] == PieceType::kUnknown) {
        surfaces_.bytes.append(description.sentencepiece.unknown_surface);
      } else if (types_[id] == PieceType::kByte) {
        surfaces_.bytes.push(static_cast<char>(byte_of_token(piece)));
      } else if (types_[id] != PieceType::kControl) {
        for (size_t at; (at = piece.find(kSpaceMark)) != piece.npos;) {
          surfaces_.bytes.append(piece.substr(0, at));
          surfaces_.bytes.push(' ');
          piece.remove_prefix(at + kSpaceMark.size());
        }
        surfaces_.bytes.append(piece);
      }
      surfaces_.end_token();
    }
  }

  std::string_view decode(const int64_t* ids, size_t count,
                          DecoderScratch& scratch) const override {
    TokenList& out = scratch.tokens;
    out.clear();
    scratch.token.clear();
    bool may_drop_space = drops_first_space_;
    for (const int64_t* id = ids; id < ids + count; ++id) {
      if (static_cast<uint64_t>(*id) >= types_.size()) {
        ortx::fail("id ", *id, " is outside the vocabulary of ", types_.size(),
                   " pieces; use the model that made the ids");
      }
      const PieceType type = types_[*id];
      std::string_view surface = surfaces_[*id];
      if (type == PieceType::kByte) {
        scratch.token.append(surface);
        continue;
      }
      flush_bytes(scratch.token, out.bytes);
      if (may_drop_space && out.bytes.empty() && type != PieceType::kControl &&
          starts_with_mark_[*id]) {
        if (type != PieceType::kUnknown) surface.remove_prefix(1);
        may_drop_space = squeezes_;
      }
      out.append_padded(surface);
    }
    flush_bytes(scratch.token, out.bytes);
    if (!denormalizer_) return out.bytes.view();
    scratch.denormalized.start(false);
    denormalizer_->normalize(out.bytes.view(), false, scratch.denormalized);
    return scratch.denormalized.bytes.view();
  }

 private:
  static void flush_bytes(Buffer<char>& bytes, Buffer<char>& out) {
    for (size_t i = 0; i < bytes.size();) {
      const ortx::utf8::Decoded next = ortx::utf8::decode(bytes.view(), i);
      out.append(next.valid ? bytes.view().substr(i, next.size) : kReplacementCharacter);
      i += next.size;
    }
    bytes.clear();
  }

  // By id.
  std::vector<PieceType> types_;
  std::vector<bool> starts_with_mark_;
  TokenList surfaces_;

  bool squeezes_, drops_first_space_;
  SentencePieceRules denormalizer_rules_;
  std::optional<SentencePieceNormalizer> denormalizer_;
};

}  // namespace

std::unique_ptr<Decoder> make_sentencepiece_decoder(const Description& description) {
  return std::make_unique<SentencePieceDecoder>(description);
}

}  // namespace text
