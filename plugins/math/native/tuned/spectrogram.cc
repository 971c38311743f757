#include "spectrogram.h"

#include <algorithm>
#include <cstring>
#include <pocketfft.hpp>
#include <vector>

namespace tuned::INSTRUCTION_SET {
namespace {

// Each lane of a vector transforms another frame. Neighbouring frames are also neighbours in the
// output, so a vector is stored as it is.
using Lanes = pocketfft::detail::vtype_t<float>;
constexpr int64_t kLanes = pocketfft::detail::VLEN<float>::val;
// Frames that fill a cache line of each output row.
constexpr int64_t kFramesPerLine = 16;

void load_frames(const Frames& frames, int64_t first, const float* window, int64_t fft_size,
                 Lanes* samples) {
  const int64_t used = std::min(frames.width, fft_size);
  const int64_t count = std::min(kLanes, frames.count() - first);
  if (count == kLanes && frames[first].begin == 0 && frames[first + kLanes - 1].end >= used) {
    const float* signal = frames.signal + frames[first].start;
    const int64_t hop = frames.hop;
    for (int64_t i = 0; i < used; ++i) {
      Lanes column{};
#pragma GCC unroll 8
      for (int64_t lane = 0; lane < kLanes; ++lane) column[lane] = signal[lane * hop + i];
      samples[i] = column * window[i];
    }
    std::fill(samples + used, samples + fft_size, Lanes{});
    return;
  }
  std::fill(samples, samples + fft_size, Lanes{});
  for (int64_t lane = 0; lane < count; ++lane) {
    const auto [start, begin, end] = frames[first + lane];
    for (int64_t i = begin; i < std::min(end, used); ++i) {
      samples[i][lane] = frames.signal[start + i] * window[i];
    }
  }
}

// A real transform is packed as r0, r1, i1, r2, i2...; the upper half of the bins mirrors it.
Lanes squared_magnitude(const Lanes* packed, int64_t fft_size, int64_t bin) {
  bin = std::min(bin, fft_size - bin);
  const Lanes real = packed[bin ? 2 * bin - 1 : 0];
  const Lanes imaginary = bin && 2 * bin < fft_size ? packed[2 * bin] : Lanes{};
  // Bin 0 is the sum of the frame, so NaN or infinity in any sample makes every bin NaN.
  return real * real + imaginary * imaginary + packed[0] * 0;
}

}  // namespace

void spectrogram(const Split& split, const Frames& frames, const float* window, int64_t fft_size,
                 int64_t bins, float* power) {
  using Plan = pocketfft::detail::pocketfft_r<float>;
  const Plan plan(fft_size);
  const int64_t count = frames.count();
  split(count, kFramesPerLine * (1 + 1024 / fft_size), [&](int64_t begin, int64_t end) {
    pocketfft::detail::arr<Lanes> samples(fft_size);
    for (int64_t first = begin; first < end; first += kLanes) {
      load_frames(frames, first, window, fft_size, samples.data());
      plan.exec(samples.data(), 1.0f, /*fwd=*/true);
      for (int64_t bin = 0; bin < bins; ++bin) {
        const Lanes value = squared_magnitude(samples.data(), fft_size, bin);
        float* row = power + bin * count + first;
        if (end - first >= kLanes) {
          std::memcpy(row, &value, sizeof value);
        } else {
          for (int64_t lane = 0; lane < end - first; ++lane) row[lane] = value[lane];
        }
      }
    }
  });
}

}  // namespace tuned::INSTRUCTION_SET
