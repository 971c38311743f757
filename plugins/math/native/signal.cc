#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "frames.h"
#include "instruction_set.h"
#include "operators.h"
#include "pool.h"
#include "tuned/spectrogram.h"

namespace {

// The same limits as in signal.py.
constexpr int64_t kMaxFrameSamples = int64_t{1} << 22;
constexpr int64_t kMaxFramedSamples = int64_t{1} << 33;

Frames frames_of(ortx::Tensor<float> pcm, int64_t hop, int64_t width) {
  if (pcm.rank() != 2 || pcm.dim(0) != 1) {
    ortx::fail("pcm must have shape [1, samples], not ", pcm.shape());
  }
  return {pcm.data(), pcm.dim(1), hop, width};
}

int64_t to_samples(const char* name, int64_t milliseconds, int64_t rate) {
  int64_t product;
  if (rate < 1 || __builtin_mul_overflow(milliseconds, rate, &product) || product < 1000 ||
      product / 1000 > kMaxFrameSamples) {
    ortx::fail(name, " must come to between 1 and ", kMaxFrameSamples, " samples, but it is ",
               milliseconds, " at a rate of ", rate);
  }
  return product / 1000;
}

bool is_finite(ortx::Tensor<float> values) {
  return vectorized([=] {
    int wrong = 0;
    for (float value : values) wrong |= value * 0 != 0;
    return wrong == 0;
  });
}

std::vector<double> periodic_hann(int64_t width) {
  std::vector<double> window(width);
  for (int64_t i = 1; 2 * i <= width; ++i) {
    const double sine = std::sin(M_PI * i / width);
    window[i] = window[width - i] = static_cast<float>(sine * sine);
  }
  return window;
}

// The sum of a frame's one-sided power spectrum, with no transform. By Parseval's theorem all bins
// sum to width * sum(x^2), and they come in equal pairs, but for the first and the middle one:
// the squares of the plain and the alternating sum of x.
double one_sided_energy(const Frames& frames, int64_t frame, const double* window) {
  const Frames::Extent extent = frames[frame];
  const float* samples = frames.signal + (extent.start + extent.begin);
  const double* weights = window + extent.begin;
  const int64_t count = extent.end - extent.begin;
  return vectorized([=, width = frames.width] {
    constexpr int kLanes = 16;
    double sums[kLanes] = {}, squares[kLanes] = {};
    auto add = [&](int64_t first, int lanes) {
      for (int lane = 0; lane < lanes; ++lane) {
        const double x = samples[first + lane] * weights[first + lane];
        sums[lane] += x;
        squares[lane] += x * x;
      }
    };
    int64_t i = 0;
    for (; i + kLanes <= count; i += kLanes) add(i, kLanes);
    add(i, count - i);
    double plain = 0, alternating = 0, square = 0;
    for (int lane = 0; lane < kLanes; lane += 2) {
      plain += sums[lane] + sums[lane + 1];
      alternating += sums[lane] - sums[lane + 1];
      square += squares[lane] + squares[lane + 1];
    }
    return (width * square + plain * plain + (width % 2 ? 0 : alternating * alternating)) / 2;
  });
}

float upper_median(std::vector<float> values) {
  const auto middle = values.begin() + values.size() / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace

void kernels::StftNorm(ortx::Context& context, ortx::Tensor<float> pcm, int64_t n_fft, int64_t hop,
                       ortx::Tensor<float> window, int64_t frame_length, bool onesided,
                       ortx::Output<float> result) {
  if (n_fft < 1 || n_fft > kMaxFrameSamples) {
    ortx::fail("n_fft must be between 1 and ", kMaxFrameSamples, ", not ", n_fft);
  }
  if (frame_length != n_fft) {
    ortx::fail("frame_length must equal n_fft, but they are ", frame_length, " and ", n_fft);
  }
  if (hop < 1) ortx::fail("hop must be at least 1, not ", hop);
  if (window.rank() != 1 || window.size() == 0) {
    ortx::fail("window must be a vector that is not empty, not ", window.shape());
  }
  if (!is_finite(window)) ortx::fail("window must not hold NaN or infinity");
  const Frames frames = frames_of(pcm, hop, window.size());
  const int64_t bins = onesided ? n_fft / 2 + 1 : n_fft;
  float* power = result.allocate({1, bins, frames.count()});
  BEST_TUNED(spectrogram)(split_on_pool(context), frames, window.data(), n_fft, bins, power);
}

void kernels::SplitSignalSegments(ortx::Context& context, ortx::Tensor<float> pcm, int64_t rate,
                                  int64_t frame_ms, int64_t hop_ms, float threshold_db,
                                  ortx::Output<int64_t> result) {
  const int64_t width = to_samples("frame_ms", frame_ms, rate);
  const Frames frames = frames_of(pcm, to_samples("hop_ms", hop_ms, rate), width);
  const int64_t count = frames.count();
  if (count > kMaxFramedSamples / width) {
    ortx::fail("the frames hold more than ", kMaxFramedSamples,
               " samples in all; use a longer hop, or split the signal");
  }
  if (!is_finite(pcm)) ortx::fail("pcm holds NaN or infinity; replace those samples");

  const std::vector<double> window = periodic_hann(width);
  std::vector<float> decibels(count);
  context.parallel_for(count, 32768 / width, [&](size_t begin, size_t end) {
    for (size_t frame = begin; frame < end; ++frame) {
      decibels[frame] = 10 * std::log10(1e-10 + one_sided_energy(frames, frame, window.data()));
    }
  });

  const float threshold = *std::max_element(decibels.begin(), decibels.end()) + threshold_db;
  const float median = upper_median(decibels);
  std::vector<int64_t> edges;
  for (int64_t frame = 0; frame <= count; ++frame) {
    const bool is_loud = frame < count && decibels[frame] > threshold && decibels[frame] > median;
    if (is_loud != (edges.size() % 2 == 1)) {
      const float seconds = static_cast<float>(frame * frames.hop) / static_cast<float>(rate);
      edges.push_back(static_cast<int64_t>(seconds * 1000));
    }
  }
  std::copy(edges.begin(), edges.end(),
            result.allocate({static_cast<int64_t>(edges.size() / 2), 2}));
}

void kernels::MergeSignalSegments(ortx::Context&, ortx::Tensor<int64_t> segments, int64_t gap_ms,
                                  ortx::Output<int64_t> result) {
  if (segments.rank() != 2 || segments.dim(1) != 2) {
    ortx::fail("segments must have shape [K, 2], not ", segments.shape());
  }
  if (segments.size() == 0) {
    result.allocate({0, 2});
    return;
  }
  // Each step stores as if its segment began a new one, and moves on only if it does: a branch
  // would be mispredicted.
  const std::unique_ptr<int64_t[]> merged(new int64_t[segments.size()]);
  merged[0] = segments[0];
  int64_t end = segments[1], size = 2;
  for (const int64_t *next = segments.begin() + 2, *last = segments.end(); next < last; next += 2) {
    const bool is_apart = static_cast<__int128>(next[0]) - gap_ms > end;
    merged[size - 1] = end;
    merged[size] = next[0];
    size += 2 * is_apart;
    end = is_apart | (next[1] > end) ? next[1] : end;
  }
  merged[size - 1] = end;
  std::copy_n(merged.get(), size, result.allocate({size / 2, 2}));
}
