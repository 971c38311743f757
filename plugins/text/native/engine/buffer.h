// A growing array for hot loops. Unlike std::vector it leaves new items uninitialised, and may be
// read and written a little past its end.
#pragma once

#include <ortx/error.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>

#include "byte_vector.h"
#include "size_limits.h"

namespace text {

using namespace ortx::bytewise;

// Readable bytes after a Buffer's end, and after every text given to an Encoder.
inline constexpr size_t kPadding = 64;

template <typename Item>
class Buffer {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() { std::free(begin_); }

  void swap(Buffer& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
  }

  Item* begin() const { return begin_; }
  Item* end() const { return end_; }
  size_t size() const { return static_cast<size_t>(end_ - begin_); }
  bool empty() const { return end_ == begin_; }
  Item& operator[](size_t i) const { return begin_[i]; }
  Item& back() const { return end_[-1]; }

  // Makes room for `count` more items and returns where they go; end_at() then keeps them.
  Item* room(size_t count) {
    if (static_cast<size_t>(limit_ - end_) <= count) grow(count);
    return end_;
  }
  void end_at(Item* end) { end_ = end; }
  void truncate(size_t size) { end_ = begin_ + size; }
  void clear() { end_ = begin_; }

  // Discards the contents for `count` uninitialised items.
  Item* reset(size_t count) {
    clear();
    return extend(count);
  }
  Item* extend(size_t count) {
    Item* first = room(count);
    end_ += count;
    return first;
  }
  void push(Item item) { *extend(1) = item; }
  void append(const Item* items, size_t count) {
    if (count > 0) std::memcpy(extend(count), items, count * sizeof(Item));
  }
  void fill(size_t count, Item item) { std::fill_n(extend(count), count, item); }

  // For a Buffer<char>.
  void append(std::string_view bytes) { append(bytes.data(), bytes.size()); }
  std::string_view view() const { return {begin_, size()}; }

 private:
  [[gnu::noinline]] void grow(size_t count) {
    const size_t kept = size();
    if (kept + count > 2 * kMaxTextBytes) {
      ortx::fail("the text grows past 2 GiB while it is processed; pass it in smaller parts");
    }
    const size_t capacity = std::max({kept + count + 1, 2 * kept, size_t{64}});
    void* memory = std::realloc(begin_, capacity * sizeof(Item) + kPadding);
    if (!memory) throw std::bad_alloc();
    begin_ = static_cast<Item*>(memory);
    end_ = begin_ + kept;
    limit_ = begin_ + capacity;
  }

  Item* begin_ = nullptr;
  Item* end_ = nullptr;
  Item* limit_ = nullptr;
};

}  // namespace text
