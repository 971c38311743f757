// The least of many keys that change.
#pragma once

#include <cstdint>

#include "buffer.h"

namespace text {

// A tree in which each node holds the least of a cache line of nodes below.
class Tournament {
 public:
  static constexpr uint64_t kNone = ~uint64_t{0};

  Tournament(size_t count, Buffer<uint64_t>& memory) {
    size_t total = 0;
    for (; count > 1; count = (count + kWidth - 1) / kWidth) {
      starts_[height_++] = total;
      total += (count + kWidth - 1) / kWidth * kWidth;
    }
    starts_[height_] = total;
    nodes_ = memory.reset(total + 1);
    std::fill_n(nodes_, total + 1, kNone);
  }

  uint64_t least() const { return nodes_[starts_[height_]]; }

  void set(size_t i, uint64_t key) {
    for (size_t level = 0; std::exchange(nodes_[starts_[level] + i], key) != key && level < height_;
         ++level) {
      const uint64_t* group = nodes_ + starts_[level] + (i /= kWidth) * kWidth;
      for (size_t k = 0; k < kWidth; ++k) key = std::min(key, group[k]);
    }
  }

 private:
  static constexpr size_t kWidth = 8;

  uint64_t* nodes_;
  size_t starts_[16], height_ = 0;
};

}  // namespace text
