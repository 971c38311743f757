// From a pair of ids to its merge. A perfect hash keeps lookups to one read and no branch.
#pragma once

#include <vector>

#include "bpe_merging.h"
#include "description.h"

namespace text {

class MergeTable {
 public:
  // Of merges with the same pair, the last counts.
  explicit MergeTable(const std::vector<ModelDescription::Merge>& merges);

  Merged find(uint32_t left, uint32_t right) const { return find(pair_of(left, right)); }

  Merged operator()(const Symbol& left, const Symbol& right, bool are_neighbours) const {
    return find(pair_of(left.id, right.id) | (uint64_t{are_neighbours} - 1));
  }

 private:
  static constexpr uint64_t kNoPair = ~uint64_t{0};

  struct Slot {
    uint64_t pair = kNoPair;
    Merged merged;
  };

  static uint64_t pair_of(uint64_t left, uint64_t right) { return left << 32 | right; }

  uint64_t hash_of(uint64_t pair) const { return mix(pair ^ seed_, kGoldenRatio); }
  size_t slot_of(uint64_t hash, uint16_t pilot) const {
    return (hash ^ pilot) * kGoldenRatio >> slot_shift_;
  }

  Merged find(uint64_t pair) const {
    const uint64_t hash = hash_of(pair);
    // Most pairs have no merge, and then are mostly kept from reading a slot that is not cached.
    const uint64_t may_be_there = filter_[hash >> bucket_shift_] >> hash % 32 & 1;
    const Slot& slot = slots_[slot_of(hash, pilots_[hash >> bucket_shift_]) & -may_be_there];
    return {slot.merged.rank | (-uint32_t{slot.pair != pair} & Merged::kNever), slot.merged.id};
  }

  bool place(const std::vector<ModelDescription::Merge>& merges);

  uint64_t seed_ = hash_seed();
  int slot_shift_, bucket_shift_;
  std::vector<uint16_t> pilots_;  // For each bucket of pairs, what sends them all to free slots.
  std::vector<uint32_t> filter_;  // For each bucket, a bit for each of its pairs.
  std::vector<Slot> slots_;
};

}  // namespace text
