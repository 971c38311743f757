// Typed, read-only views of tensors. They own nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "abi.h"

namespace ortx {

// Element types that C++17 lacks.
struct String;
template <int Dtype, typename Bits>
struct RawFloat {
  Bits bits;
};
using Float16 = RawFloat<ORTXP_FLOAT16, uint16_t>;
using BFloat16 = RawFloat<ORTXP_BFLOAT16, uint16_t>;
using Float8E4M3FN = RawFloat<ORTXP_FLOAT8E4M3FN, uint8_t>;
using Float8E4M3FNUZ = RawFloat<ORTXP_FLOAT8E4M3FNUZ, uint8_t>;
using Float8E5M2 = RawFloat<ORTXP_FLOAT8E5M2, uint8_t>;
using Float8E5M2FNUZ = RawFloat<ORTXP_FLOAT8E5M2FNUZ, uint8_t>;

template <typename T>
class Span {
 public:
  Span() = default;
  Span(const T* data, size_t size) : data_(data), size_(size) {}
  Span(const std::vector<T>& items) : Span(items.data(), items.size()) {}
  // For arguments only, as in allocate({rows, 2}): the list dies with the expression.
  Span(std::initializer_list<T> items) : Span(items.begin(), items.size()) {}

  const T* data() const { return data_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T& operator[](size_t i) const { return data_[i]; }
  const T& back() const { return data_[size_ - 1]; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  std::vector<T> to_vector() const { return {begin(), end()}; }

  friend bool operator==(Span a, Span b) {
    if (a.size() != b.size()) return false;
    for (size_t i = 0; i < a.size(); ++i) {
      if (a[i] != b[i]) return false;
    }
    return true;
  }
  friend bool operator!=(Span a, Span b) { return !(a == b); }

  // "[2, 3]", as Python prints a list.
  friend std::string to_string(Span items) {
    std::string text = "[";
    for (size_t i = 0; i < items.size(); ++i) text += (i ? ", " : "") + std::to_string(items[i]);
    return text + "]";
  }

 private:
  const T* data_ = nullptr;
  size_t size_ = 0;
};

using Shape = Span<int64_t>;

// A tensor of any element type.
class AnyTensor {
 public:
  explicit AnyTensor(const ortxp_tensor& raw) : raw_(raw) {}

  Shape shape() const { return {raw_.shape, raw_.rank}; }
  size_t rank() const { return raw_.rank; }
  int64_t dim(size_t axis) const { return raw_.shape[axis]; }
  size_t size() const { return raw_.count; }
  const ortxp_tensor& raw() const { return raw_; }

 protected:
  AnyTensor(Shape shape, const void* data, const size_t* offsets)
      : raw_{ORTXP_ANY, shape.size(), shape.data(), 1, data, offsets, nullptr} {
    for (int64_t size : shape) raw_.count *= static_cast<size_t>(size);
  }

  ortxp_tensor raw_;
};

template <typename T>
class Tensor : public AnyTensor {
 public:
  using AnyTensor::AnyTensor;
  // A view of the kernel's own memory, for a field of an opaque output.
  Tensor(Shape shape, const T* data) : AnyTensor(shape, data, nullptr) {}

  const T* data() const { return static_cast<const T*>(raw_.data); }
  const T& operator[](size_t i) const { return data()[i]; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size(); }
};

template <>
class Tensor<String> : public AnyTensor {
 public:
  using AnyTensor::AnyTensor;
  Tensor(Shape shape, const char* bytes, const size_t* offsets)
      : AnyTensor(shape, bytes, offsets) {}

  // All elements back to back. In an input, ORTXP_STRING_PADDING readable bytes follow.
  std::string_view bytes() const {
    return {static_cast<const char*>(raw_.data), offsets()[size()]};
  }
  const size_t* offsets() const { return raw_.offsets; }
  std::string_view operator[](size_t i) const {
    return {static_cast<const char*>(raw_.data) + offsets()[i], offsets()[i + 1] - offsets()[i]};
  }
};

}  // namespace ortx
