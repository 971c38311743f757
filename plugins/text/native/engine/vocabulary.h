// Tokens and their ids, both ways.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hashing.h"

namespace text {

inline constexpr uint32_t kNoToken = ~uint32_t{0};

class Vocabulary {
 public:
  Vocabulary() { reserve(0); }

  void reserve(size_t count);

  // `token` must be UTF-8. If it is there already it takes the new id, and the old is returned.
  uint32_t add(std::string_view token, uint64_t id);

  // Speeds up an add() that follows a few others later. Left to itself, GCC drops the call.
  [[gnu::always_inline]] void prefetch(std::string_view token) const {
    __builtin_prefetch(&slots_[home_of(head_of(token))]);
  }

  // The id, or kNoToken.
  uint32_t find(std::string_view token) const { return slots_[slot_of(token, head_of(token))].id; }

  std::optional<std::string_view> token(uint32_t id) const {
    if (id >= by_id_.size() || by_id_[id] == kNoToken) return std::nullopt;
    return stored(by_id_[id]);
  }

  size_t size() const { return size_; }            // Of different tokens.
  bool shares_ids() const { return shares_ids_; }  // Whether two tokens were given one id.
  uint32_t id_end() const { return static_cast<uint32_t>(by_id_.size()); }

  // Calls visit(token, id) for each add(), in order.
  template <typename Visit>
  void for_each(Visit&& visit) const {
    for (const auto& [place, id] : entries_) visit(stored(place), id);
  }

 private:
  static constexpr size_t kShortToken = 7;

  struct Slot {
    uint64_t head = 0;  // A short token itself, so that finding it reads nothing else; or a hash.
    uint32_t id = kNoToken;
    uint32_t place = 0;
  };

  template <typename Word>
  static uint64_t load(const char* at) {
    Word word;
    std::memcpy(&word, at, sizeof word);
    return word;
  }

  uint64_t head_of(std::string_view token) const {
    const char* bytes = token.data();
    const size_t size = token.size();
    if (size > kShortToken) {
      uint64_t hash = seed_ + size;
      for (size_t i = 0; i + 8 < size; i += 8) {
        hash = mix(hash ^ load<uint64_t>(bytes + i), kGoldenRatio);
      }
      return mix(hash ^ load<uint64_t>(bytes + size - 8), kGoldenRatio) | uint64_t{1} << 63;
    }
    const auto byte = [&](size_t i) { return load<uint8_t>(bytes + i) << 8 * i; };
    const uint64_t head = uint64_t{size} << 56;
    if (size < 4) return size == 0 ? head : head | byte(0) | byte(size / 2) | byte(size - 1);
    return head | load<uint32_t>(bytes) | load<uint32_t>(bytes + size - 4) << 8 * (size - 4);
  }

  size_t home_of(uint64_t head) const { return mix(head ^ seed_, kGoldenRatio) & mask_; }

  size_t slot_of(std::string_view token, uint64_t head) const {
    for (size_t i = home_of(head);; i = (i + 1) & mask_) {
      const Slot& slot = slots_[i];
      if (slot.id == kNoToken) return i;
      if (slot.head == head && (token.size() <= kShortToken || stored(slot.place) == token)) {
        return i;
      }
    }
  }

  std::string_view stored(uint32_t place) const {
    return {pool_.data() + place + sizeof(uint32_t), load<uint32_t>(pool_.data() + place)};
  }

  uint64_t seed_ = hash_seed();
  size_t size_ = 0;
  bool shares_ids_ = false;
  size_t mask_ = 0;
  std::vector<Slot> slots_;
  std::string pool_;  // Each token after its 32-bit size; a "place" is an offset in here.
  std::vector<std::pair<uint32_t, uint32_t>> entries_;
  std::vector<uint32_t> by_id_;
};

// "<0x0A>": how byte fallback spells a byte.
std::string byte_token(uint8_t byte);
// -1 unless the token is like that, in either case.
int byte_of_token(std::string_view token);

}  // namespace text
