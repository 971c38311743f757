#include "sentencepiece_proto.h"

#include <ortx/error.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base64.h"
#include "characters.h"

namespace text {
namespace {

template <typename... Parts>
[[noreturn]] void refuse(const Parts&... why) {
  ortx::fail("the SentencePiece model is not valid: ", why...,
             "; pass the whole contents of a .model file");
}

// Steps through the fields of a protobuf message.
class Fields {
 public:
  explicit Fields(std::string_view message) : rest_(message) {}

  bool next() {
    if (rest_.empty()) return false;
    tag_ = varint();
    const uint64_t type = tag_ & 7;
    if (tag_ >> 3 == 0 || (type > kBytes && type != kFixed32)) refuse("it is not protobuf");
    number = type == kVarint || type == kBytes ? varint() : type == kFixed32 ? 4 : 8;
    if (type != kVarint) bytes = take(number);
    return true;
  }

  bool is_number(uint64_t field) const { return tag_ == (field << 3 | kVarint); }
  bool is_bytes(uint64_t field) const { return tag_ == (field << 3 | kBytes); }
  bool is_float(uint64_t field) const { return tag_ == (field << 3 | kFixed32); }

  uint64_t number = 0;
  std::string_view bytes;

 private:
  static constexpr uint64_t kVarint = 0, kBytes = 2, kFixed32 = 5;

  std::string_view take(uint64_t size) {
    if (size > rest_.size()) refuse("it is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  uint64_t varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(take(1)[0]);
      value |= uint64_t{byte & 0x7Fu} << shift;
      if (byte < 0x80) return value;
    }
    refuse("it is not protobuf");
  }

  std::string_view rest_;
  uint64_t tag_ = 0;
};

struct Piece {
  std::string_view text;
  float score = 0;
  PieceType type = PieceType::kNormal;
};

Piece read_piece(std::string_view message) {
  Piece piece;
  for (Fields field(message); field.next();) {
    if (field.is_bytes(1)) piece.text = field.bytes;
    if (field.is_float(2)) std::memcpy(&piece.score, field.bytes.data(), sizeof piece.score);
    if (field.is_number(3) && field.number >= 1 && field.number <= 6) {
      piece.type = static_cast<PieceType>(field.number);
    }
  }
  return piece;
}

void read_normalizer_spec(std::string_view message, SentencePieceRules& rules) {
  for (Fields field(message); field.next();) {
    if (field.is_bytes(2)) rules.character_map = field.bytes;
    if (field.is_number(3)) rules.add_dummy_prefix = field.number;
    if (field.is_number(4)) rules.remove_extra_whitespace = field.number;
    if (field.is_number(5)) rules.escape_whitespace = field.number;
  }
}

struct EndNames {
  std::string_view bos = "<s>", eos = "</s>";
};

void read_trainer_spec(std::string_view message, Description& description, EndNames& names) {
  constexpr ModelDescription::Kind kKinds[] = {
      ModelDescription::kSentencePieceUnigram, ModelDescription::kSentencePieceBpe,
      ModelDescription::kSentencePieceWords, ModelDescription::kSentencePieceCharacters};
  for (Fields field(message); field.next();) {
    if (field.is_number(3) && field.number - 1 < 4)
      description.model.kind = kKinds[field.number - 1];
    if (field.is_number(24)) description.sentencepiece_rules->whitespace_as_suffix = field.number;
    if (field.is_number(35)) description.model.byte_fallback = field.number;
    if (field.is_bytes(44)) description.sentencepiece.unknown_surface = field.bytes;
    if (field.is_bytes(46) && !field.bytes.empty()) names.bos = field.bytes;
    if (field.is_bytes(47) && !field.bytes.empty()) names.eos = field.bytes;
  }
}

bool is_reserved(PieceType type) {
  return type == PieceType::kUnknown || type == PieceType::kControl || type == PieceType::kByte;
}

void add_piece(Piece piece, Description& description) {
  constexpr size_t kLongestPiece = 7999;
  ModelDescription& model = description.model;
  const auto id = static_cast<uint32_t>(model.scores.size());
  const bool is_nul = piece.text == std::string_view("\0", 1);
  if (is_nul && model.byte_fallback) piece.type = PieceType::kUnused;
  if (piece.text.empty() || piece.text.size() > kLongestPiece ||
      (piece.text.find('\0') != piece.text.npos && !(is_nul && piece.type == PieceType::kUnused))) {
    refuse("piece ", id, " is empty, too long, or holds a NUL");
  }
  if (std::isnan(piece.score) ||
      (std::isinf(piece.score) && model.kind == ModelDescription::kSentencePieceUnigram)) {
    refuse("the score of piece ", id, " is not finite");
  }
  const uint32_t twin = model.vocabulary.add(piece.text, id);
  if (twin != kNoToken && (model.kind == ModelDescription::kSentencePieceBpe ||
                           is_reserved(model.piece_types[twin]) == is_reserved(piece.type))) {
    refuse("pieces ", twin, " and ", id, " are the same");
  }
  model.scores.push_back(piece.score);
  model.piece_types.push_back(piece.type);
  if (piece.type == PieceType::kUserDefined) {
    description.sentencepiece_rules->user_symbols.emplace_back(piece.text);
  }
  if (piece.type == PieceType::kUnknown && std::exchange(model.unknown_id, id) != kNoToken) {
    refuse("it has two unknown pieces");
  }
}

void check_byte_pieces(const ModelDescription& model) {
  const std::vector<PieceType>& types = model.piece_types;
  bool is_right =
      std::count(types.begin(), types.end(), PieceType::kByte) == 256 * model.byte_fallback;
  for (int byte = 0; byte < 256 * model.byte_fallback; ++byte) {
    const uint32_t id = model.vocabulary.find(byte_token(static_cast<uint8_t>(byte)));
    is_right &= id != kNoToken && types[id] == PieceType::kByte;
  }
  if (!is_right) refuse("it must have 256 byte pieces with byte fallback, and none without");
}

}  // namespace

Description read_sentencepiece_model(std::string_view model) {
  const std::optional<std::string> decoded = decode_base64(model);
  Description description;
  description.sentencepiece_rules.emplace();
  description.model.kind = ModelDescription::kSentencePieceUnigram;
  std::vector<Piece> pieces;
  pieces.reserve(model.size() / 16);
  EndNames names;
  for (Fields field(decoded ? *decoded : model); field.next();) {
    if (field.is_bytes(1)) pieces.push_back(read_piece(field.bytes));
    if (field.is_bytes(2)) read_trainer_spec(field.bytes, description, names);
    if (field.is_bytes(3)) read_normalizer_spec(field.bytes, *description.sentencepiece_rules);
    if (field.is_bytes(5))
      read_normalizer_spec(field.bytes, description.sentencepiece.denormalizer);
  }

  description.model.vocabulary.reserve(pieces.size());
  description.model.scores.reserve(pieces.size());
  for (const Piece& piece : pieces) {
    const auto id = static_cast<uint32_t>(description.model.scores.size());
    if (id + 8 < pieces.size()) description.model.vocabulary.prefetch(pieces[id + 8].text);
    add_piece(piece, description);
    if (piece.type != PieceType::kControl) continue;
    if (piece.text == names.bos) description.sentencepiece.bos_id = id;
    if (piece.text == names.eos) description.sentencepiece.eos_id = id;
  }
  check_byte_pieces(description.model);
  if (description.model.unknown_id == kNoToken && !description.model.byte_fallback) {
    refuse("it has no unknown piece");
  }
  return description;
}

}  // namespace text
