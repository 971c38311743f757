#include "merge_table.h"

namespace text {

MergeTable::MergeTable(const std::vector<ModelDescription::Merge>& merges) {
  slots_.resize(power_of_two_from(merges.size() + merges.size() / 5));
  pilots_.resize(slots_.size() / 4);
  slot_shift_ = 64 - __builtin_ctzll(slots_.size());
  bucket_shift_ = slot_shift_ + 2;
  while (!place(merges)) {
    seed_ = mix(seed_ + 1, kGoldenRatio);
    std::fill(slots_.begin(), slots_.end(), Slot{});
  }
}

bool MergeTable::place(const std::vector<ModelDescription::Merge>& merges) {
  filter_.assign(pilots_.size(), 0);
  // Each bucket is a list of ranks, linked through `next`.
  const auto pair_at = [&](uint32_t rank) {
    return pair_of(merges[rank].left, merges[rank].right);
  };
  std::vector<uint32_t> firsts(pilots_.size(), kNoToken), sizes(pilots_.size()),
      next(merges.size());
  for (auto rank = static_cast<uint32_t>(merges.size()); rank-- > 0;) {
    const size_t bucket = hash_of(pair_at(rank)) >> bucket_shift_;
    uint32_t twin = firsts[bucket];
    while (twin != kNoToken && pair_at(twin) != pair_at(rank)) twin = next[twin];
    if (twin != kNoToken) continue;
    next[rank] = std::exchange(firsts[bucket], rank);
    ++sizes[bucket];
    filter_[bucket] |= 1u << hash_of(pair_at(rank)) % 32;
  }

  std::vector<bool> is_taken(slots_.size());
  std::vector<uint64_t> hashes;
  const auto take_slots = [&](uint16_t pilot) {
    size_t taken = 0;
    for (; taken < hashes.size() && !is_taken[slot_of(hashes[taken], pilot)]; ++taken) {
      is_taken[slot_of(hashes[taken], pilot)] = true;
    }
    if (taken == hashes.size()) return true;
    while (taken > 0) is_taken[slot_of(hashes[--taken], pilot)] = false;
    return false;
  };
  // Large buckets go first, while there is room.
  for (uint32_t size = *std::max_element(sizes.begin(), sizes.end()); size > 0; --size) {
    for (size_t bucket = 0; bucket < sizes.size(); ++bucket) {
      if (sizes[bucket] != size) continue;
      hashes.clear();
      for (uint32_t rank = firsts[bucket]; rank != kNoToken; rank = next[rank]) {
        hashes.push_back(hash_of(pair_at(rank)));
      }
      uint16_t& pilot = pilots_[bucket] = 0;
      while (!take_slots(pilot)) {
        if (++pilot == 0) return false;
      }
      for (uint32_t rank = firsts[bucket]; rank != kNoToken; rank = next[rank]) {
        slots_[slot_of(hash_of(pair_at(rank)), pilot)] = {pair_at(rank),
                                                          {rank, merges[rank].merged}};
      }
    }
  }
  return true;
}

}  // namespace text
