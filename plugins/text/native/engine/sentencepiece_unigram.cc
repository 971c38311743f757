// Unigram as in SentencePiece, which sums a whole text's scores in a float.
#include "unigram_lattice.h"
#include "unigram_sampling.h"
#include "unknown.h"

namespace text {
namespace {

using Lattice = UnigramLattice<float>;

// A user's symbol outscores any pieces that spell it.
float user_symbol_score(size_t length) { return static_cast<float>(0.1 * (length - 1.0)); }

Lattice lattice_of(const ModelDescription& description) {
  std::vector<Trie::Key> pieces;
  std::vector<float> scores(description.scores.begin(), description.scores.end());
  float lowest = std::numeric_limits<float>::max();
  for (uint32_t id = 0; id < scores.size(); ++id) {
    const std::string_view piece = *description.vocabulary.token(id);
    if (description.piece_types[id] == PieceType::kUserDefined) {
      scores[id] = user_symbol_score(piece.size());
    } else if (description.piece_types[id] == PieceType::kNormal) {
      lowest = std::min(lowest, scores[id]);
    } else {
      continue;
    }
    pieces.push_back({piece, id});
  }
  return {pieces, scores, lowest};
}

// Each addition errs by up to half a unit in the last place, which is 2^(n - 24) below 2^n. The
// path is safe while its closest rival is further away than both can err, in this search and
// another.
Certainty certainty_of(const UnigramCell* cells, uint32_t count) {
  constexpr int kLargestLog2 = 17;  // The sum restarts before it gets there.
  double largest = 0, margin = 1 << kLargestLog2;
  for (uint32_t i = 1; i <= count; ++i) largest = std::max(largest, std::abs(cells[i].score));
  for (uint32_t end = count; end > 0; end = cells[end].from) {
    margin = std::min(margin, cells[end].score - cells[end].runner_up);
  }
  const double limit = margin / (2 * (count + 2.0)) * (1 << 24);
  if (!(limit >= 2 && largest < 1 << (kLargestLog2 - 3))) return {1 << kLargestLog2, 0};
  const int limit_log2 = 63 - __builtin_clzll(static_cast<uint64_t>(limit));
  return {static_cast<uint32_t>(largest) + 2,
          static_cast<uint8_t>(limit_log2 >= kLargestLog2 ? Certainty::kAlways : limit_log2)};
}

class SentencePieceUnigram final : public Model {
 public:
  explicit SentencePieceUnigram(const ModelDescription& description)
      : description_(description), lattice_(lattice_of(description)), unknown_(description) {
    for (uint32_t id = 0; id < description.scores.size(); ++id) {
      largest_score_ = std::max(largest_score_, std::abs(lattice_.score(id)));
    }
  }

  void encode(std::string_view text, ModelScratch& scratch, Tokens& out) const override {
    const uint32_t count = lattice_.read(text, scratch);
    const UnigramCell* cells = lattice_.search(count, scratch.running_score, scratch);
    scratch.running_score = static_cast<float>(cells[count].score);
    scratch.certainty = certainty_of(cells, count);
    lattice_.trace_back(count, scratch);
    add_path(text, scratch.symbols, out);
  }

  void sample(std::string_view text, const Sampling& sampling, ModelScratch& scratch,
              Tokens& out) const override {
    const uint32_t count = lattice_.read(text, scratch);
    EdgesByEnd edges(count + 1);
    for (uint32_t begin = 0; begin < count; ++begin) {
      lattice_.for_each_edge(
          scratch.codes.begin(), begin, [&](uint32_t end, uint32_t id, float score) {
            // When it samples, SentencePiece measures a user's symbol in characters, not bytes.
            if (id != kNoToken && description_.piece_types[id] == PieceType::kUserDefined) {
              score = user_symbol_score(end - begin);
            }
            if (id != kNoToken || end == begin + 1) edges[end].push_back({begin, id, score});
          });
    }
    scratch.symbols.clear();
    uint32_t end = count;
    for (const LatticeEdge& edge : sample_path(edges, sampling)) {
      scratch.symbols.push({edge.id, {scratch.positions[edge.begin], scratch.positions[end]}});
      end = edge.begin;
    }
    add_path(text, scratch.symbols, out);
  }

  bool replay(const uint32_t* ids, size_t count, float& score) const override {
    float sum = score;
    for (const uint32_t* id = ids; id < ids + count; ++id) {
      // An unknown token hides how many characters it was summed for.
      const PieceType type = description_.piece_types[*id];
      if (type == PieceType::kUnknown || type == PieceType::kByte) return false;
      // The sum may also restart at a position inside a piece.
      const size_t size = description_.vocabulary.token(*id)->size();
      if (std::abs(sum) + size * (largest_score_ + 11) > Lattice::kRestartAbove) return false;
      sum += lattice_.score(*id);
    }
    score = sum;
    return true;
  }

 private:
  void add_path(std::string_view text, const Buffer<Symbol>& reversed, Tokens& out) const {
    for (size_t i = reversed.size(); i-- > 0;) {
      if (reversed[i].id == kNoToken) {
        unknown_.add_piece(text, reversed[i].range, out);
      } else {
        out.add(reversed[i].id, reversed[i].range);
      }
    }
  }

  const ModelDescription& description_;
  Lattice lattice_;
  Unknown unknown_;
  float largest_score_ = 0;
};

}  // namespace

std::unique_ptr<Model> make_sentencepiece_unigram(const ModelDescription& description) {
  return std::make_unique<SentencePieceUnigram>(description);
}

}  // namespace text
