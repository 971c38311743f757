// BPE's loop: merge the neighbours of the lowest rank, leftmost first, until none can be.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "buffer.h"
#include "characters.h"
#include "tournament.h"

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

inline constexpr size_t kShortWord = 64;

struct MergeScratch {
  struct Link {
    uint32_t previous, next, merged_id;
  };
  Buffer<Link> links;
  Buffer<uint64_t> tree;
};

// The functions below merge in place and return how many symbols are left.
// find(left, right, are_neighbours) gives the Merged of two symbols, or none if the flag is false.

// For up to kShortWord symbols, scanning for the best pair beats a Tournament. The loop's speed
// is that of one lookup after another, so the scan runs meanwhile and nothing else branches.
// find_first(i) is find() of the original symbols i and i + 1.
template <typename Find, typename FindFirst>
size_t merge_short(Symbol* symbols, size_t count, const Find& find, const FindFirst& find_first) {
  using Keys = int32_t __attribute__((vector_size(16), may_alias));
  constexpr int32_t kNever = Merged::kNever * kShortWord;
  const auto least = [](Keys a, Keys b) { return a < b ? a : b; };
  alignas(Keys) int32_t keys[kShortWord + 8];
  uint32_t merged_ids[kShortWord];
  const auto offer = [&](size_t i, Merged merged) {
    merged_ids[i] = merged.id;
    return static_cast<int32_t>(merged.rank * kShortWord + i);
  };

  int32_t best = kNever;
  for (size_t i = 0; i + 1 < count; ++i) {
    best = std::min(best, keys[i] = offer(i, find_first(i)));
  }
  if (best >= kNever) return count;
  std::fill_n(keys + count - 1, 8, kNever);

  // A bit for each symbol that is left. At an end of the word, any symbol does for a neighbour.
  uint64_t alive = ~uint64_t{0} >> (kShortWord - count);
  const uint64_t last = uint64_t{1} << (count - 1);
  do {
    const size_t left = static_cast<uint32_t>(best) % kShortWord;
    const uint64_t below = alive & ((uint64_t{1} << left) - 1),
                   above = alive & ~uint64_t{1} << left;
    const uint64_t beyond = above & (above - 1);
    const size_t right = __builtin_ctzll(above), after = __builtin_ctzll(beyond | last);
    const size_t before = 63 ^ __builtin_clzll(below | 1);
    alive ^= above ^ beyond;
    keys[before] = keys[left] = keys[right] = kNever;
    const Keys* group = reinterpret_cast<const Keys*>(keys);
    Keys rest = least(group[0], group[1]);
    for (size_t i = 8; i + 1 < count; i += 8)
      rest = least(rest, least(group[i / 4], group[i / 4 + 1]));
    rest = least(rest, Keys{rest[2], rest[3], rest[0], rest[1]});
    rest = least(rest, Keys{rest[1], rest[0], rest[3], rest[2]});

    const Symbol merged = {merged_ids[left], {symbols[left].range.begin, symbols[right].range.end}};
    const int32_t key_before = offer(before, find(symbols[before], merged, left > 0));
    const int32_t key_after = offer(left, find(merged, symbols[after], beyond != 0));
    symbols[left] = merged;
    keys[before] = key_before;
    keys[left] = key_after;
    best = std::min(std::min(key_before, key_after), int32_t{rest[0]});
  } while (best < kNever);

  size_t kept = 1;
  while (alive &= alive - 1) symbols[kept++] = symbols[__builtin_ctzll(alive)];
  return kept;
}

// Each merge is passed over if skip() says so.
template <typename Find, typename Skip>
size_t merge_long(Symbol* symbols, size_t count, const Find& find, MergeScratch& scratch,
                  Skip&& skip) {
  MergeScratch::Link* links = scratch.links.reset(count + 1);
  Tournament pairs(count, scratch.tree);
  const auto offer = [&](uint32_t left) {
    const uint32_t right = links[left].next;
    const Merged merged = right < count ? find(symbols[left], symbols[right], true) : Merged{};
    links[left].merged_id = merged.id;
    pairs.set(left, merged.rank == Merged::kNever ? Tournament::kNone
                                                  : uint64_t{merged.rank} << 32 | left);
  };
  for (uint32_t i = 0; i < count; ++i) {
    links[i] = {i - 1, i + 1, 0};
    offer(i);
  }
  while (pairs.least() != Tournament::kNone) {
    const auto left = static_cast<uint32_t>(pairs.least());
    if (skip()) {
      pairs.set(left, Tournament::kNone);
      continue;
    }
    const uint32_t right = links[left].next, after = links[right].next;
    symbols[left].id = links[left].merged_id;
    symbols[left].range.end = symbols[right].range.end;
    links[left].next = after;
    links[after].previous = left;
    pairs.set(right, Tournament::kNone);
    if (left > 0) offer(links[left].previous);
    offer(left);
  }
  size_t kept = 0;
  for (size_t i = 0; i < count; i = links[i].next) symbols[kept++] = symbols[i];
  return kept;
}

template <typename Find>
size_t merge(Symbol* symbols, size_t count, const Find& find, MergeScratch& scratch) {
  if (count < 2) return count;
  if (count > kShortWord) return merge_long(symbols, count, find, scratch, [] { return false; });
  return merge_short(symbols, count, find,
                     [&](size_t i) { return find(symbols[i], symbols[i + 1], true); });
}

}  // namespace text
