// Building output strings, within the limit on an output's size.
#pragma once

#include <ortx/error.h>

#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>

namespace strings {

// As the host's limit on other outputs.
inline constexpr size_t kMaxTextBytes = size_t{1} << 32;

// Takes a double so that callers can multiply sizes without overflow.
inline void check_text_size(double bytes) {
  if (bytes > kMaxTextBytes) ortx::fail("the output would be over the 4 GiB limit; use less text");
}

// Unlike std::string's, this append is inlined, and room for a writer is not zeroed.
class TextBuffer {
 public:
  TextBuffer() = default;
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
    if (text.size() > capacity_ - size_) check_text_size(size_ + text.size());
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

  char small_[512];
  std::unique_ptr<char[]> heap_;
  char* data_ = small_;
  size_t size_ = 0, capacity_ = sizeof small_;
};

}  // namespace strings
