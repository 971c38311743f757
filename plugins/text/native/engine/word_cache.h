// A bounded cache from short texts to their ids, shared by all threads without locks.
//
// An entry is written once and never changes. A full table is replaced by an empty one.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "byte_vector.h"
#include "hashing.h"
#include "model.h"

namespace text {

class WordCache {
 public:
  static constexpr size_t kLongestKey = 31;
  static constexpr size_t kInlineValues = 7;

  // The text padded with zeros, and in the last byte its size and a tag.
  class Key {
   public:
    static constexpr uint8_t kTags = 7;

    Key() = default;
    // Reads 32 bytes. A longer text gives a key that is never stored.
    Key(const char* text, size_t size, uint8_t tag) {
      const size_t kept = size <= kLongestKey ? size : 0;
      const uint8_t* mask = kMasks + 32 - kept;
      const ByteVector low = load_bytes(text) & load_bytes(mask);
      const ByteVector high = load_bytes(text + 16) & load_bytes(mask + 16);
      std::memcpy(words_, &low, 16);
      std::memcpy(words_ + 2, &high, 16);
      words_[3] |= uint64_t{kept << 3 | tag} << 56;
    }

    bool is_storable() const { return words_[3] >> 59 != 0; }

    uint64_t hash() const {
      return mix(words_[0] ^ kGoldenRatio, words_[3] ^ 0xD6E8FEB86659FD93) ^
             mix(words_[1] ^ 0xA0761D6478BD642F, words_[2] ^ 0xE7037ED1A0B428DB);
    }

    bool operator==(const Key& other) const {
      return ((words_[0] ^ other.words_[0]) | (words_[1] ^ other.words_[1]) |
              (words_[2] ^ other.words_[2]) | (words_[3] ^ other.words_[3])) == 0;
    }

   private:
    // clang-format off
    alignas(64) static constexpr uint8_t kMasks[64] = {
        255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
        255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    // clang-format on
    uint64_t words_[4];
  };

  struct alignas(64) Entry {
    enum State : uint8_t { kEmpty, kBeingWritten, kReady };

    bool holds(const Key& wanted) const {
      return state.load(std::memory_order_acquire) >= kReady && key == wanted;
    }
    Certainty certainty() const {
      return {cost, static_cast<uint8_t>(state.load(std::memory_order_relaxed) - kReady)};
    }

    Key key;
    uint32_t values[kInlineValues];  // If there are more, the first is where they are in the pool.
    uint16_t cost;
    uint8_t count;
    std::atomic<uint8_t> state;  // From kReady on, plus the certainty's limit.
  };

  class Table;

  // One thread's use of the cache, which keeps the table that it found alive.
  class Access {
   public:
    explicit Access(WordCache& cache);
    ~Access();

    // Where the key most likely is.
    const Entry* home(const Key& key) const { return entries_ + (key.hash() & kMask); }
    // Null if the key is absent.
    const Entry* find(const Key& key, const Entry* home) const {
      for (const Entry* entry = home; entry < home + kProbes; ++entry) {
        if (entry->holds(key)) return entry;
        if (entry->state.load(std::memory_order_relaxed) == Entry::kEmpty) break;
      }
      return nullptr;
    }
    const uint32_t* values(const Entry& entry) const {
      return entry.count <= kInlineValues ? entry.values : pool_ + entry.values[0];
    }
    // May do nothing.
    void store(const Key& key, const Entry* home, const uint32_t* values, size_t count,
               Certainty certainty);

   private:
    std::shared_ptr<Table> table_;
    Entry* entries_;
    uint32_t* pool_;
    size_t stored_ = 0;
  };

 private:
  static constexpr size_t kMask = (size_t{1} << 18) - 1;
  static constexpr size_t kProbes = 8;

  std::mutex mutex_;
  std::shared_ptr<Table> table_;
};

}  // namespace text
