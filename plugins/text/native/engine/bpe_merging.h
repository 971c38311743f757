// BPE's loop: merge the neighbours of the lowest rank, leftmost first, until none can be.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "buffer.h"
#include "characters.h"

namespace text {

struct Symbol {
  uint32_t id;
  Range range;
};

struct Merged {
  static constexpr uint32_t kNever = kMaxTokens - 1;

  uint32_t rank = kNever;
  uint32_t id = 0;
};

struct MergeScratch {
  struct Link {
    uint32_t previous, next;
    Merged with_next;
  };
  Buffer<Link> links;
  std::vector<uint64_t> queue;
};

inline constexpr size_t kShortWord = 64;

// The functions below merge in place and return how many symbols are left.
// find(left, right) gives the Merged of two symbols.

// For up to kShortWord symbols, scanning for the best pair beats keeping a heap.
// find_first(i) is find() of the original symbols i and i + 1.
template <typename FindFirst, typename Find>
size_t merge_short(Symbol* symbols, size_t count, FindFirst&& find_first, Find&& find) {
  constexpr int32_t kNever = Merged::kNever * kShortWord;
  int32_t keys[kShortWord + 4];  // The rank, then the position.
  uint32_t merged_ids[kShortWord];
  uint8_t next[kShortWord], previous[kShortWord + 1];
  const auto note = [&](size_t i, Merged merged) {
    keys[i] = static_cast<int32_t>(merged.rank * kShortWord + i);
    merged_ids[i] = merged.id;
  };
  for (size_t i = 0; i < count; ++i) {
    next[i] = static_cast<uint8_t>(i + 1);
    previous[i + 1] = static_cast<uint8_t>(i);
    if (i + 1 < count) note(i, find_first(i));
  }
  std::fill_n(keys + count - 1, 4, kNever);

  for (;;) {
    int32_t best = kNever;
    for (size_t i = 0; i + 1 < count; i += 2) best = std::min(best, std::min(keys[i], keys[i + 1]));
    if (best >= kNever) break;
    const size_t left = best % kShortWord, right = next[left], after = next[right];
    symbols[left].id = merged_ids[left];
    symbols[left].range.end = symbols[right].range.end;
    next[left] = static_cast<uint8_t>(after);
    previous[after] = static_cast<uint8_t>(left);
    keys[left] = keys[right] = kNever;
    if (after < count) note(left, find(symbols[left], symbols[after]));
    if (left > 0) note(previous[left], find(symbols[previous[left]], symbols[left]));
  }
  size_t kept = 0;
  for (size_t i = 0; i < count; i = next[i]) symbols[kept++] = symbols[i];
  return kept;
}

// Each merge is passed over if skip() says so.
template <typename Find, typename Skip>
size_t merge_long(Symbol* symbols, size_t count, MergeScratch& scratch, Find&& find, Skip&& skip) {
  MergeScratch::Link* links = scratch.links.reset(count + 1);
  std::vector<uint64_t>& queue = scratch.queue;
  const auto offer = [&](uint32_t left) {
    const uint32_t right = links[left].next;
    const Merged merged = right < count ? find(symbols[left], symbols[right]) : Merged{};
    links[left].with_next = merged;
    if (merged.rank == Merged::kNever) return;
    queue.push_back(uint64_t{merged.rank} << 32 | left);
    std::push_heap(queue.begin(), queue.end(), std::greater<>());
  };
  queue.clear();
  for (uint32_t i = 0; i < count; ++i) {
    links[i] = {i - 1, i + 1, {}};
    offer(i);
  }
  while (!queue.empty()) {
    std::pop_heap(queue.begin(), queue.end(), std::greater<>());
    const auto left = static_cast<uint32_t>(queue.back());
    const bool is_stale = links[left].with_next.rank != queue.back() >> 32;
    queue.pop_back();
    if (is_stale || skip()) continue;
    const uint32_t right = links[left].next, after = links[right].next;
    symbols[left].id = links[left].with_next.id;
    symbols[left].range.end = symbols[right].range.end;
    links[left].next = after;
    links[after].previous = left;
    links[right].with_next = {};
    offer(left);
    if (left > 0) offer(links[left].previous);
  }
  size_t kept = 0;
  for (size_t i = 0; i < count; i = links[i].next) symbols[kept++] = symbols[i];
  return kept;
}

template <typename Find>
size_t merge(Symbol* symbols, size_t count, MergeScratch& scratch, Find&& find) {
  if (count < 2) return count;
  if (count > kShortWord) return merge_long(symbols, count, scratch, find, [] { return false; });
  return merge_short(
      symbols, count, [&](size_t i) { return find(symbols[i], symbols[i + 1]); }, find);
}

}  // namespace text
