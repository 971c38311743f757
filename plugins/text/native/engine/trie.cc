#include "trie.h"

#include <ortx/error.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "size_limits.h"

namespace text {
namespace {

// Finds free cells for the children of each node.
class CellAllocator {
 public:
  // Cells below the alphabet's size stay unused, so that no base is negative.
  explicit CellAllocator(size_t alphabet_size)
      : first_free_(alphabet_size), wide_start_(alphabet_size) {}

  // Each returns the base at which the codes, which are ascending, all land on free cells.
  uint32_t place(uint32_t code) {
    uint64_t free;
    while ((free = free_from(first_free_)) == 0) first_free_ += 64;
    first_free_ += __builtin_ctzll(free);
    take(first_free_);
    return static_cast<uint32_t>(first_free_ - code);
  }

  uint32_t place(const std::vector<uint32_t>& codes) {
    if (codes.size() == 1) return place(codes[0]);
    size_t cell = std::max(first_free_, wide_start_);
    for (;; cell += 64) {
      uint64_t fitting = ~uint64_t{0};
      for (size_t i = 0; i < codes.size() && fitting; ++i)
        fitting &= free_from(cell + codes[i] - codes[0]);
      if (!fitting) continue;
      cell += __builtin_ctzll(fitting);
      break;
    }
    // Searches stay short; the many nodes with one child fill the gaps left behind.
    if (cell > wide_start_ + kSearchWindow) wide_start_ = cell - kSearchWindow;
    for (uint32_t code : codes) take(cell + code - codes[0]);
    return static_cast<uint32_t>(cell - codes[0]);
  }

 private:
  static constexpr size_t kSearchWindow = 512;
  static constexpr size_t kMaxCells = size_t{1} << 27;

  void take(size_t cell) {
    if (cell / 64 + 2 > used_.size()) {
      if (cell > kMaxCells) ortx::fail("the vocabulary is too large to index");
      used_.resize(cell / 32 + 2);
    }
    used_[cell / 64] |= uint64_t{1} << cell % 64;
  }

  // A bit for each of 64 cells.
  uint64_t free_from(size_t cell) const {
    const size_t word = cell / 64;
    if (word + 1 >= used_.size()) return ~uint64_t{0};
    return ~(used_[word] >> cell % 64 | used_[word + 1] << 1 << (63 - cell % 64));
  }

  size_t first_free_, wide_start_;
  std::vector<uint64_t> used_;
};

// By the upper half of each item, keeping the order of equals. Long runs take a radix sort.
void sort_by_code(uint64_t* begin, uint64_t* end, std::vector<uint64_t>& spare) {
  if (end - begin < 64) return std::sort(begin, end);
  const uint64_t largest = *std::max_element(begin, end);
  for (int shift = 32; shift < 64 && largest >> shift; shift += 8) {
    uint32_t places[257] = {};
    spare.assign(begin, end);
    for (uint64_t item : spare) ++places[(item >> shift & 0xFF) + 1];
    std::partial_sum(places, places + 256, places);
    for (uint64_t item : spare) begin[places[item >> shift & 0xFF]++] = item;
  }
}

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
    if (characters.size() - starts.back() > kMaxTokenLength) {
      ortx::fail("a token has over ", kMaxTokenLength, " characters; remove it");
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
  std::vector<uint64_t> spare;
  CellAllocator allocator(alphabet_size);
  size_t cell_count = alphabet_size;
  cells_.resize(cell_count + characters.size() / 2);
  const auto set_base = [&](Node node, uint32_t base) {
    cell_count = std::max<size_t>(cell_count, base + alphabet_size);
    if (cell_count > cells_.size()) cells_.resize(cell_count + cell_count / 4);
    return cells_[node].base = base;
  };

  while (!pending.empty()) {
    auto [node, depth, below] = pending.back();
    pending.pop_back();
    if (below.end - below.begin == 1) {
      const auto key = static_cast<uint32_t>(order[below.begin]);
      for (uint32_t i = starts[key] + depth; i < starts[key + 1]; ++i) {
        const Node child = set_base(node, allocator.place(characters[i])) + characters[i];
        cells_[child].parent = std::exchange(node, child);
      }
      cells_[node].value = keys[key].value;
      continue;
    }
    for (uint32_t i = below.begin; i < below.end; ++i) {
      const auto key = static_cast<uint32_t>(order[i]);
      const uint32_t place = starts[key] + depth;
      order[i] = uint64_t{place < starts[key + 1] ? characters[place] : 0} << 32 | key;
    }
    sort_by_code(order.data() + below.begin, order.data() + below.end, spare);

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

    const uint32_t base = set_base(node, allocator.place(child_codes));
    for (size_t i = first_child; i < pending.size(); ++i) {
      cells_[pending[i].node += base].parent = node;
    }
  }
  cells_.resize(cell_count);
}

}  // namespace text
