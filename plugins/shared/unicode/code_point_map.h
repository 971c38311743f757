// Constant-time lookup by code point, expanded from the compact runs that the tables hold.
#pragma once

#include <ortx/tensor.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ortx::unicode {

inline constexpr char32_t kCodePointCount = 0x110000;

// `value` holds from `first` up to the next run's `first`. The first run starts at 0.
struct Run {
  char32_t first;
  uint32_t value;
};

template <typename Value>
class CodePointMap {
 public:
  explicit CodePointMap(Span<Run> runs) : blocks_(kCodePointCount / kBlockSize) {
    const auto end_of = [&](const Run* run) {
      return run + 1 == runs.end() ? kCodePointCount : run[1].first;
    };
    const Run* run = runs.begin();
    for (char32_t start = 0; start < kCodePointCount; start += kBlockSize) {
      const bool repeats_last_block =
          run->first + kBlockSize <= start && start + kBlockSize <= end_of(run);
      for (char32_t c = start; !repeats_last_block && c < start + kBlockSize; ++c) {
        while (c >= end_of(run)) ++run;
        values_.push_back(static_cast<Value>(run->value));
      }
      blocks_[start / kBlockSize] = static_cast<uint16_t>(values_.size() / kBlockSize - 1);
    }
  }

  // `code_point` must be below kCodePointCount.
  Value operator[](char32_t code_point) const {
    return values_[blocks_[code_point / kBlockSize] * kBlockSize + code_point % kBlockSize];
  }

 private:
  static constexpr char32_t kBlockSize = 128;
  std::vector<uint16_t> blocks_;
  std::vector<Value> values_;
};

// `count` code points, `stride` apart. The first becomes `replacement`; for the others, the
// replacement's last character advances in step.
struct MappingRun {
  char32_t first;
  uint16_t count;
  uint16_t stride;
  const char32_t* replacement;
};

// From a code point to the text that replaces it.
class Mapping {
 public:
  // So that a short replacement can be copied as one machine word.
  static constexpr size_t kPadding = 8;

  explicit Mapping(Span<MappingRun> runs) : places_(fill_pool(runs)) {}

  // UTF-8 followed by kPadding readable bytes; empty if the code point stays as it is.
  std::string_view operator[](char32_t code_point) const {
    const uint32_t place = places_[code_point];
    return {pool_.data() + (place >> 8), place & 0xFF};
  }

 private:
  std::vector<Run> fill_pool(Span<MappingRun> runs);

  std::string pool_;
  CodePointMap<uint32_t> places_;  // Offset in the pool << 8 | size.
};

}  // namespace ortx::unicode
