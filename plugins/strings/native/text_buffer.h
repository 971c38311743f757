// Building output strings, within the limit on an output's size.
#pragma once

#include <ortx/kernel.h>

#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>

namespace strings {

// The host knows only how many strings an output has; kernels that can multiply text check its
// bytes.
class TextLimit {
 public:
  explicit TextLimit(const ortx::Context& context) : most_(context.max_output_bytes()) {}

  // These take a double so that callers can multiply sizes without overflow.
  bool allows(double bytes) const { return bytes <= most_; }
  void check(double bytes) const {
    if (allows(bytes)) return;
    ortx::fail("the text of an output is past the limit of ", most_,
               " bytes; check the inputs, or raise ORTX_MAX_OUTPUT_BYTES");
  }

 private:
  size_t most_;
};

// Unlike std::string's, this append is inlined, and room for a writer is not zeroed.
class TextBuffer {
 public:
  explicit TextBuffer(const ortx::Context& context) : limit_(context) {}
  TextBuffer(const TextBuffer&) = delete;
  TextBuffer& operator=(const TextBuffer&) = delete;

  std::string_view view() const { return {data_, size_}; }
  void clear() { size_ = 0; }

  // Where `size` more bytes may be written.
  char* room(size_t size) {
    if (size > capacity_ - size_) grow(size_ + size);
    return data_ + size_;
  }

  void append(std::string_view text) {
    if (text.empty()) return;
    if (text.size() > capacity_ - size_) limit_.check(size_ + text.size());
    std::memcpy(room(text.size()), text.data(), text.size());
    size_ += text.size();
  }

 private:
  [[gnu::noinline]] void grow(size_t needed) {
    capacity_ = needed + needed / 2;
    std::unique_ptr<char[]> larger(new char[capacity_]);
    std::memcpy(larger.get(), data_, size_);
    heap_ = std::move(larger);
    data_ = heap_.get();
  }

  TextLimit limit_;
  char small_[512];
  std::unique_ptr<char[]> heap_;
  char* data_ = small_;
  size_t size_ = 0, capacity_ = sizeof small_;
};

}  // namespace strings
