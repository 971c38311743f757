// A field's value as a tensor, in blocks of exactly the size that the ABI promises.
#pragma once

#include <ortx/abi.h>

#include <algorithm>
#include <charconv>
#include <string>

#include "fields.h"
#include "schema.h"

namespace fuzz {

// Thrown for a call that the real host would refuse, or that is too large to be quick.
struct Skip {};

// The number that `text` starts with, or 0.
template <typename Number>
Number number(std::string_view text) {
  Number value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

class FieldTensor {
 public:
  FieldTensor(const Field& field, int32_t dtype, bool is_scalar) {
    const bool is_text = dtype == ORTXP_STRING;
    const auto items =
        is_scalar ? std::vector{field.value} : split(field.value, is_text ? "\x1f" : " ");
    const size_t count = is_scalar ? 1 : read_shape(field.shape, items.size());
    const size_t repeats = std::max<size_t>(number<uint16_t>(field.repeats), 1);
    std::string bytes;
    for (size_t i = 0; i < count; ++i) {
      for (size_t n = 0; n < (is_text ? repeats : 1); ++n) {
        append(bytes, items[i % items.size()], dtype);
        if (bytes.size() + n > kMaxBytes) throw Skip{};
        if (items[i % items.size()].empty()) break;
      }
      offsets_.push_back(bytes.size());
    }
    // Continuation bytes, to mislead a decoder that runs past the end.
    if (is_text) bytes.append(ORTXP_STRING_PADDING, '\x80');
    data_.reset(new char[bytes.size()]);
    bytes.copy(data_.get(), bytes.size());
    shape_.shrink_to_fit();
    offsets_.shrink_to_fit();
    raw = {dtype, shape_.size(), shape_.data(), count, data_.get(), offsets_.data(), nullptr};
  }

  ortxp_tensor raw;

 private:
  static constexpr size_t kMaxElements = 1 << 13, kMaxBytes = 1 << 18;

  // Returns the number of elements.
  size_t read_shape(std::string_view text, size_t item_count) {
    if (text.empty()) return shape_.emplace_back(item_count);
    if (text == "]") return 1;
    size_t nonzero = 1;
    for (const std::string_view size : split(text, ",")) {
      nonzero *= std::max<size_t>(shape_.emplace_back(number<uint16_t>(size)), 1);
      if (nonzero > kMaxElements) throw Skip{};
    }
    return std::count(shape_.begin(), shape_.end(), 0) ? 0 : nonzero;
  }

  static void append(std::string& bytes, std::string_view item, int32_t dtype) {
    const auto put = [&](auto value, size_t size) {
      bytes.append(reinterpret_cast<const char*>(&value), size);
    };
    if (dtype == ORTXP_STRING) return void(bytes += item);
    if (dtype == ORTXP_FLOAT) return put(number<float>(item), sizeof(float));
    if (dtype == ORTXP_DOUBLE) return put(number<double>(item), sizeof(double));
    if (dtype == ORTXP_BOOL) return put(number<int64_t>(item) != 0, sizeof(bool));
    put(number<int64_t>(item), ortx::host::element_size(dtype));
  }

  std::vector<int64_t> shape_;
  std::vector<size_t> offsets_ = {0};
  std::unique_ptr<char[]> data_;
};

}  // namespace fuzz
