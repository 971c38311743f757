#include "word_cache.h"

#include <sys/mman.h>

namespace text {

class WordCache::Table {
 public:
  static constexpr size_t kHugePage = size_t{2} << 20;
  static constexpr size_t kEntryBytes = (kMask + 1 + kProbes) * sizeof(Entry);
  static constexpr size_t kBytes = 10 * kHugePage;
  static constexpr size_t kPoolSize = (kBytes - kEntryBytes - kPadding) / sizeof(uint32_t);

  // Fresh pages are zero, which is Entry::kEmpty, and cost nothing until they are touched.
  Table()
      : mapping_(mmap(nullptr, kBytes + kHugePage, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (mapping_ == MAP_FAILED) throw std::bad_alloc();
    void* start = mapping_;
    size_t room = kBytes + kHugePage;
    memory_ = static_cast<char*>(std::align(kHugePage, kBytes, start, room));
#ifdef MADV_HUGEPAGE
    madvise(memory_, kBytes, MADV_HUGEPAGE);  // Lookups land anywhere, and would miss the TLB.
#endif
  }
  Table(const Table&) = delete;
  ~Table() { munmap(mapping_, kBytes + kHugePage); }

  Entry* entries() const { return reinterpret_cast<Entry*>(memory_); }
  uint32_t* pool() const { return reinterpret_cast<uint32_t*>(memory_ + kEntryBytes); }
  bool is_full() const { return stored > kMask / 4 * 3 || pool_used > kPoolSize; }

  std::atomic<size_t> stored{0}, pool_used{0};

 private:
  void* mapping_;
  char* memory_;
};

WordCache::Access::Access(WordCache& cache) {
  const std::lock_guard lock(cache.mutex_);
  if (!cache.table_ || cache.table_->is_full()) cache.table_ = std::make_shared<Table>();
  table_ = cache.table_;
  entries_ = table_->entries();
  pool_ = table_->pool();
}

WordCache::Access::~Access() {
  if (stored_ > 0) table_->stored += stored_;
}

void WordCache::Access::store(const Key& key, const Entry* home, const uint32_t* values,
                              size_t count, Certainty certainty) {
  if (!key.is_storable() || count > UINT8_MAX || certainty.cost > UINT16_MAX) return;
  size_t place = 0;
  if (count > kInlineValues) {
    place = table_->pool_used.fetch_add(count, std::memory_order_relaxed);
    if (place + count > Table::kPoolSize) return;
  }
  Entry* const first = entries_ + (home - entries_);
  for (Entry* entry = first; entry < first + kProbes; ++entry) {
    uint8_t state = entry->state.load(std::memory_order_relaxed);
    if (state != Entry::kEmpty ||
        !entry->state.compare_exchange_strong(state, Entry::kBeingWritten)) {
      continue;
    }
    entry->key = key;
    entry->cost = static_cast<uint16_t>(certainty.cost);
    entry->count = static_cast<uint8_t>(count);
    entry->values[0] = static_cast<uint32_t>(place);
    std::copy_n(values, count, count > kInlineValues ? pool_ + place : entry->values);
    entry->state.store(Entry::kReady + certainty.limit_log2, std::memory_order_release);
    ++stored_;
    return;
  }
}

}  // namespace text
