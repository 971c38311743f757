// All the ways to cut a word into Unigram pieces, and the best of them.
#pragma once

#include <cmath>
#include <limits>

#include "model.h"
#include "trie.h"

namespace text {

// Positions count characters; scratch.positions turns them into bytes. A character that is no
// piece by itself is an edge with the id kNoToken.
template <typename Score>
class UnigramLattice {
 public:
  // SentencePiece, which sums in floats, restarts from 0 once the sum is larger than this.
  static constexpr Score kRestartAbove = 100000;

  // `scores` are by id.
  UnigramLattice(const std::vector<Trie::Key>& pieces, const std::vector<Score>& scores,
                 Score lowest_score)
      : trie_(pieces), scores_{kImpossible}, unknown_score_(lowest_score - kUnknownPenalty) {
    scores_.insert(scores_.end(), scores.begin(), scores.end());
    for (const auto& piece : pieces) longest_piece_ = std::max(longest_piece_, piece.text.size());
  }

  Score score(uint32_t id) const { return scores_[id + 1]; }

  // Returns the number of characters.
  uint32_t read(std::string_view word, ModelScratch& scratch) const {
    uint32_t* codes = scratch.codes.reset(word.size() + 1);
    uint32_t* positions = scratch.positions.reset(word.size() + 1);
    uint32_t count = 0;
    for (const char* at = word.data(); at < word.data() + word.size(); ++count) {
      positions[count] = static_cast<uint32_t>(at - word.data());
      codes[count] = trie_.code(next_character(at));
    }
    positions[count] = static_cast<uint32_t>(word.size());
    codes[count] = 0;
    return count;
  }

  // Calls edge(end, id, score) for the edges from `begin`, and, which saves a branch, for prefixes
  // of pieces with a score of minus infinity.
  template <typename Edge>
  void for_each_edge(const uint32_t* codes, uint32_t begin, Edge&& edge) const {
    Trie::Node node = Trie::kRoot;
    if (!trie_.step(node, codes[begin])) return edge(begin + 1, kNoToken, unknown_score_);
    const uint32_t single = trie_.value(node);
    edge(begin + 1, single, single == kNoToken ? unknown_score_ : score(single));
    for (uint32_t end = begin + 1; trie_.step(node, codes[end]);) {
      edge(++end, trie_.value(node), score(trie_.value(node)));
    }
  }

  // Fills scratch.cells with the best path to each position, rounding as the references do.
  UnigramCell* search(uint32_t count, Score start, ModelScratch& scratch) const {
    UnigramCell* cells = scratch.cells.reset(count + 1);
    cells[0].score = start;
    for (uint32_t i = 1; i <= count; ++i) cells[i] = {kImpossible, kImpossible, kNoToken, i - 1};
    for (uint32_t begin = 0; begin < count; ++begin) {
      if (kIsFloat && std::abs(cells[begin].score) > kRestartAbove) restart(cells, begin, count);
      const auto so_far = static_cast<Score>(cells[begin].score);
      for_each_edge(scratch.codes.begin(), begin, [&](uint32_t end, uint32_t id, Score score) {
        UnigramCell& cell = cells[end];
        const double candidate = static_cast<Score>(so_far + score);
        if (kIsFloat) cell.runner_up = std::max(cell.runner_up, std::min(cell.score, candidate));
        const uint32_t wins = -static_cast<uint32_t>(candidate > cell.score);
        cell.score = std::max(cell.score, candidate);
        cell.id ^= (cell.id ^ id) & wins;
        cell.from ^= (cell.from ^ begin) & wins;
      });
    }
    return cells;
  }

  // Leaves the best path in scratch.symbols, last piece first.
  static void trace_back(uint32_t count, ModelScratch& scratch) {
    Symbol* symbol = scratch.symbols.reset(count);
    for (uint32_t end = count; end > 0; end = scratch.cells[end].from) {
      const UnigramCell& cell = scratch.cells[end];
      *symbol++ = {cell.id, {scratch.positions[cell.from], scratch.positions[end]}};
    }
    scratch.symbols.end_at(symbol);
  }

 private:
  static constexpr bool kIsFloat = std::is_same_v<Score, float>;
  static constexpr Score kImpossible = -std::numeric_limits<Score>::infinity();
  static constexpr Score kUnknownPenalty = 10;

  void restart(UnigramCell* cells, uint32_t begin, uint32_t count) const {
    const auto offset = static_cast<Score>(cells[begin].score);
    for (uint32_t i = begin; i <= std::min<size_t>(count, begin + longest_piece_); ++i) {
      cells[i].score = static_cast<Score>(static_cast<Score>(cells[i].score) - offset);
    }
  }

  Trie trie_;
  std::vector<Score> scores_;  // By id + 1, so that kNoToken has one too.
  Score unknown_score_;
  size_t longest_piece_ = 1;
};

}  // namespace text
