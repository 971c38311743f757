// Unigram as in tokenizers, which sums each word's scores from 0 in doubles.
#include "unigram_lattice.h"
#include "unknown.h"

namespace text {
namespace {

UnigramLattice<double> lattice_of(const ModelDescription& description) {
  std::vector<Trie::Key> pieces;
  description.vocabulary.for_each(
      [&](std::string_view piece, uint32_t id) { pieces.push_back({piece, id}); });
  const std::vector<double>& scores = description.scores;
  return {pieces, scores, scores.empty() ? 0 : *std::min_element(scores.begin(), scores.end())};
}

class Unigram final : public Model {
 public:
  explicit Unigram(const ModelDescription& description)
      : description_(description), lattice_(lattice_of(description)), unknown_(description) {}

  void encode(std::string_view word, ModelScratch& scratch, Tokens& out) const override {
    const uint32_t count = lattice_.read(word, scratch);
    const UnigramCell* cells = lattice_.search(count, 0, scratch);
    // tokenizers asks for the unknown token even where the best path goes around it.
    for (uint32_t i = 1; description_.unknown_id == kNoToken && i <= count; ++i) {
      if (cells[i].id == kNoToken) unknown_.id();
    }
    lattice_.trace_back(count, scratch);

    const Symbol* path = scratch.symbols.begin();
    for (size_t left = scratch.symbols.size(); left > 0;) {
      Symbol symbol = path[--left];
      if (!is_unknown(symbol)) {
        out.add(symbol.id, symbol.range);
        continue;
      }
      while (left > 0 && is_unknown(path[left - 1])) symbol.range.end = path[--left].range.end;
      add_unknown(slice(word, symbol.range), symbol.range, out);
    }
  }

 private:
  bool is_unknown(const Symbol& symbol) const {
    return symbol.id == kNoToken || symbol.id == description_.unknown_id;
  }

  void add_unknown(std::string_view run, Range range, Tokens& out) const {
    if (const uint32_t id = description_.vocabulary.find(run); id != kNoToken) {
      out.add(id, range);
    } else if (unknown_.falls_back_to_bytes(run)) {
      for (char byte : run) out.add(unknown_.byte_id(byte), range);
    } else {
      out.add(unknown_.id(), range);
    }
  }

  const ModelDescription& description_;
  UnigramLattice<double> lattice_;
  Unknown unknown_;
};

}  // namespace

std::unique_ptr<Model> make_unigram(const ModelDescription& description) {
  return std::make_unique<Unigram>(description);
}

}  // namespace text
