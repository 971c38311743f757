// A fixed hash table from byte strings to their positions in a list.
#pragma once

#include <farmhash.h>

#include <cstdint>
#include <random>
#include <string_view>
#include <vector>

namespace strings {

class KeyIndex {
 public:
  // The bytes of the keys must outlive the index. Of equal keys the last wins.
  explicit KeyIndex(std::vector<std::string_view> keys) : keys_(std::move(keys)) {
    size_t size = 4;
    while (size < 3 * keys_.size()) size *= 2;
    slots_.assign(size, {0, static_cast<uint32_t>(keys_.size())});
    for (uint32_t position = 0; position < keys_.size(); ++position) {
      const uint64_t hash = hash_of(keys_[position]);
      slots_[slot_for(keys_[position], hash)] = {static_cast<uint32_t>(hash), position};
    }
  }

  // The number of keys if `key` is not one of them.
  size_t find(std::string_view key) const { return slots_[slot_for(key, hash_of(key))].position; }

 private:
  struct Slot {
    uint32_t hash, position;
  };

  static uint64_t hash_of(std::string_view key) {
    return util::Fingerprint64(key.data(), key.size());
  }

  // The slot that holds `key`, or the empty one where it belongs.
  size_t slot_for(std::string_view key, uint64_t hash) const {
    for (size_t at = hash * scrambler_ >> 32;; ++at) {
      at &= slots_.size() - 1;
      const Slot slot = slots_[at];
      if (slot.position == keys_.size()) return at;
      if (slot.hash == static_cast<uint32_t>(hash) && keys_[slot.position] == key) return at;
    }
  }

  std::vector<std::string_view> keys_;
  std::vector<Slot> slots_;
  // Random, so that a model cannot choose keys that all want one slot.
  uint64_t scrambler_ = uint64_t{std::random_device()()} * 0x9E3779B97F4A7C15 | 1;
};

}  // namespace strings
