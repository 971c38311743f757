// A signal seen as overlapping frames, each centred on a multiple of the hop.
#pragma once

#include <cstdint>

struct Frames {
  const float* signal;
  int64_t length, hop, width;

  // Sample i of a frame is signal[start + i] for i in [begin, end), and zero elsewhere.
  struct Extent {
    int64_t start, begin, end;
  };

  // Always inlined, because tuned/ uses them; see tuned/split.h.
  [[gnu::always_inline]] int64_t count() const { return 1 + length / hop; }
  [[gnu::always_inline]] Extent operator[](int64_t frame) const {
    const int64_t start = frame * hop - width / 2;
    return {start, start < 0 ? -start : 0, length - start < width ? length - start : width};
  }
};
