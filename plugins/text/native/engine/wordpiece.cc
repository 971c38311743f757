// WordPiece: the longest token that matches, again and again. WordLevel: the whole word or nothing.
#include "model.h"
#include "trie.h"
#include "unknown.h"

namespace text {
namespace {

std::vector<Trie::Key> keys_of(const Vocabulary& vocabulary) {
  std::vector<Trie::Key> keys;
  vocabulary.for_each([&](std::string_view token, uint32_t id) { keys.push_back({token, id}); });
  return keys;
}

class WordPiece final : public Model {
 public:
  explicit WordPiece(const ModelDescription& description)
      : trie_(keys_of(description.vocabulary)),
        unknown_(description),
        max_characters_(description.max_word_characters) {
    for (char32_t character : ortx::utf8::to_code_points(description.continuing_prefix)) {
      can_continue_ = can_continue_ && trie_.step(continuing_, trie_.code(character));
    }
  }

  void encode(std::string_view word, ModelScratch&, Tokens& out) const override {
    const size_t before = out.size();
    size_t begin = 0;
    if (word.size() <= max_characters_ || count_characters(word) <= max_characters_) {
      for (Trie::Node from = Trie::kRoot;; from = continuing_) {
        const Trie::Match match = trie_.longest({word.data() + begin, word.size() - begin}, from);
        if (match.size == 0) break;
        out.add(match.value, range(begin, begin + match.size));
        begin += match.size;
        if (begin == word.size()) return;
        if (!can_continue_) break;
      }
    }
    out.truncate(before);
    out.add(unknown_.id(), range(0, word.size()));
  }

 private:
  Trie trie_;
  Unknown unknown_;
  size_t max_characters_;
  Trie::Node continuing_ = Trie::kRoot;  // After the prefix.
  bool can_continue_ = true;
};

class WordLevel final : public Model {
 public:
  explicit WordLevel(const ModelDescription& description)
      : vocabulary_(description.vocabulary), unknown_(description) {}

  void encode(std::string_view word, ModelScratch&, Tokens& out) const override {
    const uint32_t id = vocabulary_.find(word);
    out.add(id != kNoToken ? id : unknown_.id(), range(0, word.size()));
  }

 private:
  const Vocabulary& vocabulary_;
  Unknown unknown_;
};

}  // namespace

std::unique_ptr<Model> make_wordpiece(const ModelDescription& description) {
  return std::make_unique<WordPiece>(description);
}

std::unique_ptr<Model> make_word_level(const ModelDescription& description) {
  return std::make_unique<WordLevel>(description);
}

}  // namespace text
