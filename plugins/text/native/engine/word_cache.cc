#include "word_cache.h"

#include <sys/mman.h>

namespace text {

class WordCache::Table {
 public:
  static constexpr size_t kHugePage = size_t{2} << 20;
  static constexpr size_t kBytes = size_t{16} << 20;
  static constexpr size_t kIndexBytes = (kSlotMask + 1) * sizeof(uint32_t);
  static constexpr size_t kBlockBytes = 8192;
  static constexpr size_t kLogEnd = kBytes - kIndexBytes - kBlockBytes;  // Short of the padding.

  // Fresh pages are zero, and cost nothing until they are touched.
  Table()
      : mapping_(mmap(nullptr, kBytes + kHugePage, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (mapping_ == MAP_FAILED) throw std::bad_alloc();
    void* start = mapping_;
    size_t room = kBytes + kHugePage;
    memory_ = static_cast<char*>(std::align(kHugePage, kBytes, start, room));
#ifdef MADV_HUGEPAGE
    madvise(memory_, kBytes, MADV_HUGEPAGE);
#endif
  }
  Table(const Table&) = delete;
  ~Table() { munmap(mapping_, kBytes + kHugePage); }

  std::atomic<uint32_t>* index() const { return reinterpret_cast<std::atomic<uint32_t>*>(memory_); }
  char* log() const { return memory_ + kIndexBytes; }
  bool is_full() const { return stored > kSlotMask / 4 * 3 || log_size_ >= kLogEnd; }

  // Empty if the log is full.
  Range new_block() {
    if (log_size_ >= kLogEnd) return {};
    const size_t begin = log_size_.fetch_add(kBlockBytes);
    return begin < kLogEnd ? range(begin, begin + kBlockBytes) : Range{};
  }

  // Under the cache's mutex.
  size_t stored = 0;
  std::vector<Range> unfinished_blocks;

 private:
  void* mapping_;
  char* memory_;
  std::atomic<size_t> log_size_{kBlockBytes};
};

WordCache::Access::Access(WordCache& cache) : cache_(cache) {
  const std::lock_guard lock(cache_.mutex_);
  if (!cache_.table_ || cache_.table_->is_full()) cache_.table_ = std::make_shared<Table>();
  table_ = cache_.table_;
  index_ = table_->index();
  log_ = table_->log();
  if (table_->unfinished_blocks.empty()) return;
  block_ = table_->unfinished_blocks.back();
  table_->unfinished_blocks.pop_back();
}

WordCache::Access::~Access() {
  const std::lock_guard lock(cache_.mutex_);
  table_->stored += stored_;
  if (block_.begin < block_.end) table_->unfinished_blocks.push_back(block_);
}

void WordCache::Access::store(const Key& key, const uint32_t* values, size_t count,
                              Certainty certainty) {
  if (!key.is_storable() || count > kMostValues || certainty.cost > UINT16_MAX) return;
  const size_t size = sizeof(Entry) + key.size + count * sizeof(uint32_t);
  // Copying in whole vectors overruns the entry, which must not reach another thread's block.
  if (block_.begin + size + kLongestKey > block_.end) block_ = table_->new_block();
  if (block_.end == 0) return;

  char* const entry = log_ + block_.begin;
  new (entry) Entry{static_cast<uint16_t>(key.shape), static_cast<uint16_t>(certainty.cost),
                    static_cast<uint8_t>(count), certainty.limit_log2};
  copy_padded(entry + sizeof(Entry), key.text, key.size);
  copy_padded(entry + sizeof(Entry) + key.size, values, count * sizeof(uint32_t));

  const uint32_t filled = (key.hash & ~kPlaceMask) | block_.begin / kPlaceUnit;
  for (uint32_t probe = 0; probe < kProbes; ++probe) {
    std::atomic<uint32_t>& slot = index_[(key.hash + probe) & kSlotMask];
    // If two threads take one slot at once, an entry is lost, which does no harm.
    if (slot.load(std::memory_order_relaxed) != 0) continue;
    slot.store(filled, std::memory_order_release);
    block_.begin += static_cast<uint32_t>((size + kPlaceUnit - 1) / kPlaceUnit * kPlaceUnit);
    ++stored_;
    return;
  }
}

}  // namespace text
