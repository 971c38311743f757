// A bounded cache from short texts to their ids, shared by all threads without locks.
//
// Entries are appended to a log, so that the common words, which come first, lie close together; an
// index finds them. An entry never changes. A full table is replaced by an empty one.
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
  static constexpr size_t kLongestKey = 64;

  // A text, which padding must follow, and a tag below 8 that tells different uses of it apart.
  struct Key {
    Key(const char* text, size_t size, uint8_t tag)
        : Key(text, size, tag, hash_of(text, size) + tag * 4099) {}
    Key(const char* text, size_t size, uint8_t tag, uint32_t hash)
        : text(text), size(size), shape(size * 8 + tag), hash(hash) {}

    bool is_storable() const { return size <= kLongestKey; }

    const char* text;
    size_t size, shape;
    uint32_t hash;
  };

  static uint32_t hash_of(const char* text, size_t size) {
    if (__builtin_expect(size <= 16, true))
      return static_cast<uint32_t>(hash_of_part(text, size, 0));
    uint64_t hash = 0;
    for (size = std::min(size, kLongestKey); size > 16; size -= 16, text += 16) {
      hash = hash_of_part(text, 16, hash);
    }
    return static_cast<uint32_t>(hash_of_part(text, size, hash));
  }

  // In the log, this is followed by the key's text and then the values.
  struct Entry {
    // Values may be written this far past their end.
    static constexpr size_t kOverrun = 8;

    bool holds(const Key& key) const {
      const auto equal_bytes = [&](size_t at) {
        return bits_of(read(at) == load_bytes(key.text + at));
      };
      if (__builtin_expect(shape != key.shape, false)) return false;
      if (__builtin_expect(key.size <= 16, true)) {
        return static_cast<size_t>(__builtin_ctz(~equal_bytes(0))) >= key.size;
      }
      uint32_t equal = equal_bytes(key.size - 16);
      for (size_t at = 0; at + 16 < key.size; at += 16) equal &= equal_bytes(at);
      return equal == 0xFFFF;
    }

    // `key` is the one that it holds. Returns the end of the copy.
    uint32_t* copy_values(const Key& key, uint32_t* out) const {
      const size_t total = count;
      size_t i = 0;
      do {
        store_bytes(out + i, read(key.size + 4 * i));
        store_bytes(out + i + 4, read(key.size + 4 * i + 16));
      } while (__builtin_expect((i += kOverrun) < total, false));
      return out + total;
    }

    Certainty certainty() const { return {cost, limit_log2}; }

    // May reach into the next entry while a thread writes it, but those bytes are never used.
    [[gnu::no_sanitize_thread]] ByteVector read(size_t at) const {
      return *reinterpret_cast<const UnalignedBytes*>(reinterpret_cast<const char*>(this + 1) + at);
    }

    uint16_t shape, cost;
    uint8_t count, limit_log2;
  };
  static constexpr size_t kMostValues = UINT8_MAX;

  class Table;

  // Reading a table. It is a value, so that a loop keeps it in registers.
  class Reader {
   public:
    void prefetch_slot(uint32_t hash) const { __builtin_prefetch(index_ + (hash & kSlotMask)); }

    // The entry that most likely holds the key.
    const Entry* guess(uint32_t hash) const { return entry_at(slot(hash)); }

    // Null if the key is absent.
    const Entry* find(const Key& key) const {
      for (uint32_t probe = 0, found; probe < kProbes && (found = slot(key.hash + probe));
           ++probe) {
        if ((found ^ key.hash) <= kPlaceMask && entry_at(found)->holds(key)) return entry_at(found);
      }
      return nullptr;
    }

   protected:
    uint32_t slot(uint32_t hash) const {
      return index_[hash & kSlotMask].load(std::memory_order_acquire);
    }
    const Entry* entry_at(uint32_t slot) const {
      return reinterpret_cast<const Entry*>(log_ + (slot & kPlaceMask) * kPlaceUnit);
    }

    std::atomic<uint32_t>* index_;
    char* log_;
  };

  // One thread's use of the cache, which keeps the table that it found alive.
  class Access : public Reader {
   public:
    explicit Access(WordCache& cache);
    Access(const Access&) = delete;
    ~Access();

    // May do nothing.
    void store(const Key& key, const uint32_t* values, size_t count, Certainty certainty);

   private:
    WordCache& cache_;
    std::shared_ptr<Table> table_;
    Range block_ = {};  // The part of the log that only this thread appends to.
    size_t stored_ = 0;
  };

 private:
  // A slot of the index is the top of a key's hash, then its entry's place; 0 is an empty slot,
  // and leads to an entry that holds no key.
  static constexpr uint32_t kSlotMask = (1 << 19) - 1, kPlaceMask = (1 << 22) - 1, kPlaceUnit = 4;
  static constexpr uint32_t kProbes = 16;

  // Of up to 16 bytes.
  static uint64_t hash_of_part(const char* text, size_t size, uint64_t seed) {
    alignas(32) static constexpr int64_t kMasks[4] = {0, 0, -1, -1};
    uint64_t words[2], past_end[2];
    std::memcpy(words, text, 16);
    std::memcpy(past_end, reinterpret_cast<const char*>(kMasks) + 16 - size, 16);
    return mix((words[0] | past_end[0]) ^ seed, (words[1] | past_end[1]) ^ kGoldenRatio);
  }

  std::mutex mutex_;
  std::shared_ptr<Table> table_;
};

}  // namespace text
