// The squared magnitudes of the Fourier transforms of a signal's frames.
#pragma once

#include "../frames.h"
#include "split.h"

namespace tuned {

// Writes power[bin][frame] for the first `bins` bins of transforms of length `fft_size`.
using Spectrogram = void(const Split&, const Frames& frames, const float* window, int64_t fft_size,
                         int64_t bins, float* power);

namespace baseline {
Spectrogram spectrogram;
}
namespace avx2 {
Spectrogram spectrogram;
}

}  // namespace tuned
