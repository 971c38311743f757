// NumPy's broadcasting of two shapes.
#pragma once

#include <ortx/error.h>
#include <ortx/tensor.h>

#include <algorithm>
#include <vector>

namespace ortx {

class Broadcast {
 public:
  struct Indices {
    size_t left, right;
  };

  Broadcast(Shape left, Shape right) : shape_(std::max(left.size(), right.size())) {
    Indices strides{1, 1};
    for (size_t back = 1; back <= shape_.size(); ++back) {
      const size_t a = back <= left.size() ? left[left.size() - back] : 1;
      const size_t b = back <= right.size() ? right[right.size() - back] : 1;
      if (a != b && a != 1 && b != 1) {
        fail("the shapes ", left, " and ", right,
             " do not broadcast; counted from the right, sizes must be equal or 1");
      }
      const size_t size = shape_[shape_.size() - back] = a == 1 ? b : a;
      if (size != 1)
        axes_.push_back({size, {a == 1 ? 0 : strides.left, b == 1 ? 0 : strides.right}});
      strides = {strides.left * a, strides.right * b};
      size_ *= size;
    }
    if (axes_.empty()) axes_.push_back({1, {0, 0}});
  }

  Shape shape() const { return shape_; }
  // Only meaningful once an output of shape() has been allocated; before, it may have overflowed.
  size_t size() const { return size_; }

  // The elements that meet in element `index` of the result.
  Indices sources(size_t index) const {
    Indices indices{0, 0};
    for (const Axis* axis = axes_.data(); index > 0; ++axis) {
      const size_t outer = index < axis->size ? 0 : index / axis->size;
      const size_t position = index - outer * axis->size;
      indices.left += position * axis->steps.left;
      indices.right += position * axis->steps.right;
      index = outer;
    }
    return indices;
  }

  // Calls body(i, sources(i)) for each i from `begin` to `end`, without dividing for each.
  template <typename Body>
  void for_each(size_t begin, size_t end, const Body& body) const {
    const Axis last = axes_.front();
    for (size_t i = begin; i < end;) {
      Indices indices = sources(i);
      for (const size_t stop = std::min(end, i + last.size - i % last.size); i < stop; ++i) {
        body(i, indices);
        indices = {indices.left + last.steps.left, indices.right + last.steps.right};
      }
    }
  }

 private:
  struct Axis {
    size_t size;
    Indices steps;
  };

  std::vector<int64_t> shape_;
  std::vector<Axis> axes_;  // The fastest first, without those of size 1.
  size_t size_ = 1;
};

}  // namespace ortx
