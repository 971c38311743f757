#include "trie.h"

#include <ortx/error.h>

#include <algorithm>
#include <functional>

namespace text {
namespace {

// Finds free cells for the children of each node.
class CellAllocator {
 public:
  // Cells below the alphabet's size stay unused, so that no base is negative.
  explicit CellAllocator(size_t alphabet_size)
      : alphabet_size_(alphabet_size), first_free_(alphabet_size), wide_start_(alphabet_size) {}

  // `codes` are ascending. Returns the base at which they all land on free cells.
  uint32_t place(const std::vector<uint32_t>& codes) {
    while (!(free_from(first_free_) & 1)) ++first_free_;
    size_t cell = first_free_;
    if (codes.size() > 1) {
      for (cell = std::max(cell, wide_start_);; cell += 64) {
        uint64_t fitting = ~uint64_t{0};
        for (size_t i = 0; i < codes.size() && fitting; ++i) {
          fitting &= free_from(cell + codes[i] - codes[0]);
        }
        if (!fitting) continue;
        cell += __builtin_ctzll(fitting);
        break;
      }
      // Searches stay short; the many nodes with one child fill the gaps left behind.
      if (cell > wide_start_ + kSearchWindow) wide_start_ = cell - kSearchWindow;
    }
    const size_t base = cell - codes[0];
    if (base > kMaxCells) ortx::fail("the vocabulary is too large to index");
    used_.resize(std::max(used_.size(), (base + alphabet_size_) / 64 + 2));
    for (uint32_t code : codes) used_[(base + code) / 64] |= uint64_t{1} << (base + code) % 64;
    return static_cast<uint32_t>(base);
  }

 private:
  static constexpr size_t kSearchWindow = 2048;
  static constexpr size_t kMaxCells = size_t{1} << 27;

  // A bit for each of 64 cells.
  uint64_t free_from(size_t cell) const {
    const size_t word = cell / 64;
    if (word + 1 >= used_.size()) return ~uint64_t{0};
    return ~(used_[word] >> cell % 64 | used_[word + 1] << 1 << (63 - cell % 64));
  }

  size_t alphabet_size_, first_free_, wide_start_;
  std::vector<uint64_t> used_;
};

}  // namespace

// Frequent characters get small codes. Returns one more than the largest.
uint32_t Trie::number_characters(const std::vector<char32_t>& characters) {
  std::vector<std::pair<uint32_t, uint32_t>> counts;  // And the place in codes_.
  for (char32_t character : characters) {
    uint16_t& page = pages_[character / kPageSize];
    if (page == 0) {
      page = static_cast<uint16_t>(codes_.size() / kPageSize);
      codes_.resize(codes_.size() + kPageSize);
    }
    ++codes_[page * kPageSize + character % kPageSize];
  }
  for (uint32_t place = 0; place < codes_.size(); ++place) {
    if (codes_[place] > 0) counts.emplace_back(codes_[place], place);
  }
  std::sort(counts.begin(), counts.end(), std::greater<>());
  uint32_t next = 1;
  for (const auto& count : counts) codes_[count.second] = next++;
  return next;
}

Trie::Trie(const std::vector<Key>& keys) : pages_(0x110000 / kPageSize), codes_(kPageSize) {
  std::vector<char32_t> characters;
  std::vector<uint32_t> starts = {0};
  for (const Key& key : keys) {
    for (const char* at = key.text.data(); at < key.text.data() + key.text.size();) {
      characters.push_back(next_character(at));
    }
    starts.push_back(static_cast<uint32_t>(characters.size()));
  }
  const uint32_t alphabet_size = number_characters(characters);
  for (char32_t& character : characters) character = code(character);

  // The keys below a node are a stretch of `order`, where each is its next code << 32 | its index.
  std::vector<uint64_t> order(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) order[i] = i;
  struct Branch {
    Node node;
    uint32_t depth;
    Range keys;
  };
  std::vector<Branch> pending = {{kRoot, 0, range(0, keys.size())}};
  std::vector<uint32_t> child_codes;
  CellAllocator allocator(alphabet_size);
  cells_.resize(alphabet_size);

  while (!pending.empty()) {
    const auto [node, depth, below] = pending.back();
    pending.pop_back();
    for (uint32_t i = below.begin; i < below.end; ++i) {
      const auto key = static_cast<uint32_t>(order[i]);
      const uint32_t place = starts[key] + depth;
      order[i] = uint64_t{place < starts[key + 1] ? characters[place] : 0} << 32 | key;
    }
    std::sort(order.begin() + below.begin, order.begin() + below.end);

    child_codes.clear();
    const size_t first_child = pending.size();
    for (uint32_t i = below.begin; i < below.end; ++i) {
      const auto next = static_cast<uint32_t>(order[i] >> 32);
      if (next == 0) {
        cells_[node].value = keys[static_cast<uint32_t>(order[i])].value;
      } else if (child_codes.empty() || child_codes.back() != next) {
        child_codes.push_back(next);
        pending.push_back({next, depth + 1, {i, i + 1}});
      } else {
        pending.back().keys.end = i + 1;
      }
    }
    if (child_codes.empty()) continue;

    const uint32_t base = cells_[node].base = allocator.place(child_codes);
    cells_.resize(std::max<size_t>(cells_.size(), base + alphabet_size));
    for (size_t i = first_child; i < pending.size(); ++i) {
      cells_[pending[i].node += base].parent = node;
    }
  }
  cells_.shrink_to_fit();
}

}  // namespace text
