// Row splits: row r of a ragged tensor is values[splits[r]:splits[r + 1]].
#pragma once

#include <ortx/error.h>
#include <ortx/tensor.h>

#include <algorithm>

namespace ragged {

// A checked view: at least one split, none negative, never decreasing.
class RowSplits {
 public:
  explicit RowSplits(ortx::Tensor<int64_t> splits) : splits_(splits.data(), splits.size()) {
    if (splits.rank() != 1 || splits.size() == 0) {
      ortx::fail("row_splits must have shape [rows + 1], not ", splits.shape());
    }
    // The sign bit is set by a negative split, or else by a step down.
    uint64_t signs = splits[0];
    for (size_t row = 0; row < rows(); ++row) {
      const uint64_t step = static_cast<uint64_t>(splits[row + 1]) - splits[row];
      signs |= step | splits[row + 1];
      longest_ = std::max(longest_, static_cast<int64_t>(step));
    }
    if (signs >> 63) {
      const size_t i =
          splits[0] < 0 ? 0 : std::is_sorted_until(splits.begin(), splits.end()) - splits.begin();
      ortx::fail("row_splits must be sorted and not negative, but row_splits[", i, "] is ",
                 splits[i]);
    }
  }

  // The rows lie among `count` values, and may leave some out at either end.
  void require_within(size_t count) const {
    if (total() > count) {
      ortx::fail("row_splits must not pass the number of values, ", count, ", but ends at ",
                 total());
    }
  }

  // The rows are exactly `count` values.
  void require_covering(size_t count) const {
    if (splits_[0] != 0) ortx::fail("row_splits must start at 0, not ", splits_[0]);
    if (total() != count) {
      ortx::fail("row_splits must end at the number of values, ", count, ", not ", total());
    }
  }

  size_t rows() const { return splits_.size() - 1; }
  size_t begin(size_t row) const { return splits_[row]; }
  size_t end(size_t row) const { return splits_[row + 1]; }
  size_t length(size_t row) const { return end(row) - begin(row); }
  size_t total() const { return splits_.back(); }
  int64_t longest() const { return longest_; }

 private:
  ortx::Span<int64_t> splits_;
  int64_t longest_ = 0;
};

}  // namespace ragged
