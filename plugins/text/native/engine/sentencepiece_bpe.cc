// SentencePiece's BPE, where any two neighbours merge if together they spell a piece. Its word and
// character models are the same without merging.
#include <cmath>

#include "model.h"
#include "trie.h"
#include "unknown.h"

namespace text {
namespace {

class SentencePieceBpe final : public Model {
 public:
  explicit SentencePieceBpe(const ModelDescription& description)
      : description_(description), unknown_(description) {
    std::vector<Trie::Key> user_symbols;
    for (uint32_t id = 0; id < description.piece_types.size(); ++id) {
      if (is(id, PieceType::kUserDefined)) {
        user_symbols.push_back({*description.vocabulary.token(id), id});
      }
    }
    if (!user_symbols.empty()) user_symbols_.emplace(user_symbols);
    rank_pieces();
  }

  void encode(std::string_view text, ModelScratch& scratch, Tokens& out) const override {
    split(text, scratch.symbols);
    Symbol* symbols = scratch.symbols.begin();
    size_t count = scratch.symbols.size();
    if (merges()) count = merge(symbols, count, Finder{*this, text}, scratch.merging);
    for (size_t i = 0; i < count; ++i) add(text, symbols[i], scratch, out);
  }

  void sample(std::string_view text, const Sampling& sampling, ModelScratch& scratch,
              Tokens& out) const override {
    if (!merges()) return Model::sample(text, sampling, scratch, out);
    split(text, scratch.symbols);
    std::bernoulli_distribution dropout(std::min(sampling.alpha, 1.0f));
    Symbol* symbols = scratch.symbols.begin();
    const size_t count = merge_long(symbols, scratch.symbols.size(), Finder{*this, text},
                                    scratch.merging, [&] { return dropout(sampling.random); });
    for (size_t i = 0; i < count; ++i) add(text, symbols[i], scratch, out);
  }

 private:
  // In place of an id: a symbol not looked up yet, and a user's symbol, which never merges.
  static constexpr uint32_t kUnmerged = kNoToken, kFrozen = kNoToken - 1;
  static constexpr int kMaxUnusedDepth = 100;

  struct Finder {
    Merged operator()(const Symbol& left, const Symbol& right, bool are_neighbours) const {
      if (!are_neighbours || left.id == kFrozen || right.id == kFrozen) return {};
      const std::string_view piece = slice(text, {left.range.begin, right.range.end});
      if (piece.size() >= too_long) return {};
      const uint32_t id = model.description_.vocabulary.find(piece);
      return {model.ranks_[id + 1], id};
    }

    const SentencePieceBpe& model;
    std::string_view text;
    size_t too_long = SIZE_MAX;
  };

  bool merges() const { return description_.kind == ModelDescription::kSentencePieceBpe; }
  bool is(uint32_t id, PieceType type) const { return description_.piece_types[id] == type; }
  bool is_text(uint32_t id) const {
    return is(id, PieceType::kNormal) || is(id, PieceType::kUserDefined) ||
           is(id, PieceType::kUnused);
  }

  void rank_pieces() {
    const std::vector<double>& scores = description_.scores;
    std::vector<uint32_t> order;
    for (uint32_t id = 0; id < scores.size(); ++id) {
      if (is_text(id)) order.push_back(id);
    }
    // SentencePiece compares the bits of scores, which puts -0 after 0.
    const auto better = [&](uint32_t a, uint32_t b) {
      return scores[a] != scores[b] ? scores[a] > scores[b]
                                    : std::signbit(scores[a]) < std::signbit(scores[b]);
    };
    if (!std::is_sorted(order.begin(), order.end(), better))
      std::stable_sort(order.begin(), order.end(), better);
    ranks_.assign(scores.size() + 1, Merged::kNever);
    for (uint32_t i = 0, rank = 0; i < order.size(); ++i) {
      if (i > 0 && better(order[i - 1], order[i])) ++rank;
      ranks_[order[i] + 1] = rank;
    }
  }

  void split(std::string_view text, Buffer<Symbol>& symbols) const {
    symbols.clear();
    for (size_t begin = 0, end; begin < text.size(); begin = end) {
      end = begin + character_size(text[begin]);
      uint32_t id = kUnmerged;
      if (description_.kind == ModelDescription::kSentencePieceWords) {
        end = std::min(text.find(kSpaceMark, end), text.size());
      } else if (user_symbols_) {
        if (const size_t size = user_symbols_->longest(text.substr(begin)).size) {
          end = begin + size;
          id = kFrozen;
        }
      }
      symbols.push({id, range(begin, end)});
    }
  }

  void add(std::string_view text, const Symbol& symbol, ModelScratch& scratch, Tokens& out,
           int depth = 0) const {
    const std::string_view piece = slice(text, symbol.range);
    const uint32_t id = symbol.id >= kFrozen ? description_.vocabulary.find(piece) : symbol.id;
    if (id != kNoToken && is_text(id) && (!is(id, PieceType::kUnused) || depth > kMaxUnusedDepth)) {
      return out.add(id, symbol.range);
    }
    if (symbol.id >= kFrozen) return unknown_.add_piece(text, symbol.range, out);

    // An unused piece falls back into the two that it was merged from.
    Buffer<Symbol> parts;
    split(piece, parts);
    const Finder short_of_whole = {*this, piece, piece.size()};
    parts.truncate(merge(parts.begin(), parts.size(), short_of_whole, scratch.merging));
    const uint32_t shift = symbol.range.begin;
    for (const Symbol& part : parts) {
      add(text, {part.id, {part.range.begin + shift, part.range.end + shift}}, scratch, out,
          depth + 1);
    }
  }

  const ModelDescription& description_;
  Unknown unknown_;
  std::optional<Trie> user_symbols_;
  std::vector<uint32_t> ranks_;  // By id + 1, so that kNoToken has one too.
};

}  // namespace

std::unique_ptr<Model> make_sentencepiece_bpe(const ModelDescription& description) {
  return std::make_unique<SentencePieceBpe>(description);
}

}  // namespace text
