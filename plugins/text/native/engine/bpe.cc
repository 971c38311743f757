// BPE from a list of merges, as in tokenizers.
#include "byte_alphabet.h"
#include "merge_table.h"
#include "model.h"
#include "unknown.h"

namespace text {
namespace {

class Bpe final : public Model {
 public:
  Bpe(const ModelDescription& description, bool byte_level)
      : description_(description), merges_(description.merges), unknown_(description) {
    index_characters();
    if (byte_level && description.continuing_prefix.empty()) index_bytes();
  }

  void encode(std::string_view word, ModelScratch& scratch, Tokens& out) const override {
    if (description_.ignore_merges && add_whole(word, word.size(), out)) return;
    spell_out(word, scratch);
    // The stretches between symbols that no merge names are merged separately.
    Symbol* const end = scratch.symbols.end();
    for (Symbol *begin = scratch.symbols.begin(), *stop; begin < end; begin = stop) {
      stop = begin + 1;
      while (stop < end && is_in_merges_[stop[-1].id] && is_in_merges_[stop->id]) ++stop;
      add(begin, merge(begin, stop - begin, merges_, scratch.merging), out);
    }
  }

  bool encode_bytes(std::string_view word, ModelScratch& scratch, Tokens& out) const override {
    if (byte_pairs_.empty()) return false;
    if (description_.ignore_merges) {
      scratch.spelling.clear();
      for (char byte : word) scratch.spelling += kByteAlphabet.spell(byte);
      if (add_whole(scratch.spelling, word.size(), out)) return true;
    }
    const auto* bytes = reinterpret_cast<const uint8_t*>(word.data());
    const size_t size = word.size(), first = out.size();
    const size_t suffixed = description_.word_suffix.empty() ? size : size - 1;
    const auto pair_at = [&](size_t i) { return bytes[i] << 8 | bytes[i + 1]; };
    const auto joins_next = [&](size_t i) { return (i + 1 < size) & joined_bytes_[pair_at(i)]; };

    // No token spans two bytes that no merge joins, so the parts between are merged separately.
    uint32_t all_ids = 0;
    for (size_t begin = 0, end; begin < size; begin = end) {
      // In a script that the vocabulary hardly knows, most are a byte or two, and take no branch.
      uint32_t* id = out.ids.room(size - begin);
      bool joins = joins_next(begin), is_merged = false;
      for (; !out.with_places && begin + joins < suffixed; ++begin) {
        const bool next_joins = joins_next(begin + 1);
        if (joins & next_joins) break;
        const Merged pair = byte_pairs_[pair_at(begin) * joins];
        const bool merges = joins & (pair.rank != Merged::kNever);
        const uint32_t single = byte_ids_[bytes[begin]];
        *id = single ^ ((single ^ pair.id) & -uint32_t{merges});
        all_ids |= *id;
        id += !std::exchange(is_merged, merges);
        joins = next_joins;
      }
      out.ids.end_at(id);
      if (begin == size) break;

      Symbol* part = scratch.symbols.reset(size - begin);
      end = begin;
      do {
        const uint32_t id = (end < suffixed ? byte_ids_ : final_byte_ids_)[bytes[end]];
        all_ids |= id;
        part[end - begin] = {id, range(end, end + 1)};
      } while (joins_next(end++));
      size_t count = end - begin;
      if (count < 2 || count > kShortWord || end > suffixed) {
        count = merge(part, count, merges_, scratch.merging);
      } else {
        count = merge_short(part, count, merges_,
                            [&](size_t i) { return byte_pairs_[pair_at(begin + i)]; });
      }
      add(part, count, out);
    }
    if (all_ids == kNoToken) out.truncate(first);  // The vocabulary lacks a byte.
    return all_ids != kNoToken;
  }

 private:
  void index_characters() {
    description_.vocabulary.for_each([&](std::string_view token, uint32_t id) {
      if (token.empty() || token.size() != character_size(token[0])) return;
      const char32_t character = first_character(token);
      if (character >= character_ids_.size()) character_ids_.resize(character + 1, kNoToken);
      character_ids_[character] = id;
    });
    is_in_merges_.resize(description_.vocabulary.id_end());
    for (const ModelDescription::Merge& merge : description_.merges) {
      is_in_merges_[merge.left] = is_in_merges_[merge.right] = true;
    }
  }

  void index_bytes() {
    const Vocabulary& vocabulary = description_.vocabulary;
    for (size_t byte = 0; byte < 256; ++byte) {
      const std::string spelling(kByteAlphabet.spell(static_cast<char>(byte)));
      byte_ids_[byte] = vocabulary.find(spelling);
      final_byte_ids_[byte] = vocabulary.find(spelling + description_.word_suffix);
    }
    // Where two tokens share an id, the id no longer tells which bytes meet.
    if (vocabulary.shares_ids()) return;
    byte_pairs_.resize(joined_bytes_.size());
    for (const ModelDescription::Merge& merge : description_.merges) {
      const std::string_view left = *vocabulary.token(merge.left);
      const std::string_view right = *vocabulary.token(merge.right);
      if (left.empty() || right.empty()) continue;
      const int before = kByteAlphabet.byte(last_character(left));
      const int after = kByteAlphabet.byte(first_character(right));
      if (before < 0 || after < 0 || joined_bytes_[before << 8 | after]) continue;
      joined_bytes_[before << 8 | after] = true;
      byte_pairs_[before << 8 | after] = merges_.find(byte_ids_[before], byte_ids_[after]);
    }
  }

  bool add_whole(std::string_view token, size_t size, Tokens& out) const {
    const uint32_t id = description_.vocabulary.find(token);
    if (id != kNoToken) out.add(id, range(0, size));
    return id != kNoToken;
  }

  static void add(const Symbol* symbols, size_t count, Tokens& out) {
    uint32_t* ids = out.ids.extend(count);
    for (size_t i = 0; i < count; ++i) ids[i] = symbols[i].id;
    for (size_t i = 0; out.with_places && i < count; ++i) out.places.push({symbols[i].range, 0, 0});
  }

  // As in tokenizers, places add up the symbols' sizes, and so slip after a dropped character; and
  // an unknown token waits for the next known one, behind any fallback bytes.
  void spell_out(std::string_view word, ModelScratch& scratch) const {
    const std::string& prefix = description_.continuing_prefix;
    const std::string& suffix = description_.word_suffix;
    scratch.symbols.clear();
    size_t position = 0, unknown_size = 0;
    const auto push = [&](uint32_t id, size_t size) {
      scratch.symbols.push({id, range(position, position + size)});
      position += size;
    };
    const auto flush_unknown = [&] {
      if (unknown_size > 0) push(unknown_.id(), std::exchange(unknown_size, 0));
    };
    for (size_t i = 0, size; i < word.size(); i += size) {
      size = character_size(word[i]);
      std::string_view token = word.substr(i, size);
      const bool prefixed = i > 0 && !prefix.empty();
      const bool suffixed = i + size == word.size() && !suffix.empty();
      const char32_t character = first_character(token);
      uint32_t id = character < character_ids_.size() ? character_ids_[character] : kNoToken;
      if (prefixed || suffixed) {
        scratch.spelling.assign(prefixed ? prefix : "").append(token);
        token = scratch.spelling.append(suffixed ? suffix : "");
        id = description_.vocabulary.find(token);
      }
      if (id != kNoToken) {
        flush_unknown();
        push(id, size);
      } else if (unknown_.falls_back_to_bytes(token)) {
        for (char byte : token) push(unknown_.byte_id(byte), 1);
      } else if (description_.unknown_token) {
        if (!description_.fuse_unknown) flush_unknown();
        unknown_size += size;
      }
    }
    flush_unknown();
  }

  const ModelDescription& description_;
  MergeTable merges_;
  Unknown unknown_;
  std::vector<uint32_t> character_ids_;
  std::vector<uint8_t> is_in_merges_;  // By id.

  // For encode_bytes(); pairs are indexed by both their bytes.
  std::array<uint32_t, 256> byte_ids_, final_byte_ids_;
  std::vector<Merged> byte_pairs_;
  std::array<bool, 256 * 256> joined_bytes_ = {};
};

}  // namespace

std::unique_ptr<Model> make_bpe(const ModelDescription& description, bool byte_level) {
  return std::make_unique<Bpe>(description, byte_level);
}

}  // namespace text
