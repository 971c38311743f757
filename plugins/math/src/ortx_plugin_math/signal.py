"""Operators on audio signals."""

from collections.abc import Iterator

import numpy as np

from ortx_core import Scalar, Tensor, check_output_size, dims

from .declaration import plugin

# The same limits as in native/signal.cc.
_MAX_FRAME_SAMPLES = 2**22
_MAX_FRAMED_SAMPLES = 2**33


def _frame_count(pcm: Tensor[np.float32], hop: int) -> int:
    if pcm.shape != (1, pcm.size):
        raise ValueError(f"pcm must have shape [1, samples], not {list(pcm.shape)}")
    return 1 + pcm.size // hop


def _power_spectra(
    pcm: Tensor[np.float32], n_fft: int, hop: int, window: Tensor[np.float32], bins: int
) -> Iterator[Tensor[np.float64]]:
    """Blocks of [frame, bin], small enough for memory to stay in proportion to the signal."""
    padded = np.pad(pcm[0].astype(np.float64), (window.size // 2, window.size))
    frames = np.lib.stride_tricks.sliding_window_view(padded, window.size)
    frames = frames[: pcm.size + 1 : hop, :n_fft]
    step = 1 + 2**20 // n_fft
    for first in range(0, len(frames), step):
        spectra = np.fft.fft(frames[first : first + step] * window[:n_fft], n_fft)[:, :bins]
        # Bin 0 is the sum of the frame, so NaN or infinity in any sample makes every bin NaN.
        yield spectra.real**2 + spectra.imag**2 + spectra.real[:, :1] * 0


def _samples(name: str, milliseconds: int, rate: int) -> int:
    samples = milliseconds * rate // 1000
    if rate < 1 or not 1 <= samples <= _MAX_FRAME_SAMPLES:
        raise ValueError(
            f"{name} must come to between 1 and {_MAX_FRAME_SAMPLES} samples, "
            f"but it is {milliseconds} at a rate of {rate}"
        )
    return samples


@plugin.op(
    native=True,
    shape=dims(1, None, None),
    differences=[
        "A negative hop, an n_fft of 0, or a window that is empty or not finite is an error "
        "instead of giving garbage.",
        "A frame that holds infinity gives NaN in every bin.",
    ],
)
def stft_norm(
    pcm: Tensor[np.float32],
    n_fft: Scalar[int],
    hop: Scalar[int],
    window: Tensor[np.float32],
    frame_length: Scalar[int],
    *,
    onesided: bool = True,
) -> Tensor[np.float32]:
    """Compute the squared magnitude of a short-time Fourier transform, unscaled.

    `pcm` has shape [1, L] and the result [1, bins, 1 + L // hop], with `n_fft // 2 + 1` bins, or
    `n_fft` if not `onesided`. Frame t starts at `t * hop - len(window) // 2`, with zeros outside
    the signal. It is multiplied by `window`, then extended with zeros or cut to `n_fft` samples.
    `frame_length` must equal `n_fft`, which is at most 4,194,304. A frame that holds NaN or
    infinity gives NaN.
    """
    if not 1 <= n_fft <= _MAX_FRAME_SAMPLES:
        raise ValueError(f"n_fft must be between 1 and {_MAX_FRAME_SAMPLES}, not {n_fft}")
    if frame_length != n_fft:
        raise ValueError(f"frame_length must equal n_fft, but they are {frame_length} and {n_fft}")
    if hop < 1:
        raise ValueError(f"hop must be at least 1, not {hop}")
    if window.ndim != 1 or not window.size:
        raise ValueError(f"window must be a vector that is not empty, not {list(window.shape)}")
    if not np.isfinite(window).all():
        raise ValueError("window must not hold NaN or infinity")
    bins = n_fft // 2 + 1 if onesided else n_fft
    check_output_size((1, bins, _frame_count(pcm, hop)), np.float32)
    with np.errstate(all="ignore"):
        blocks = [each.astype(np.float32) for each in _power_spectra(pcm, n_fft, hop, window, bins)]
    return np.concatenate(blocks).T[None]


@plugin.op(
    native=True,
    shape=dims(None, 2),
    differences=[
        "A frame shorter than one sample, or audio with NaN or infinity, is an error instead of "
        "giving no segments or arbitrary ones.",
        "Energies are summed in double precision, so a frame within rounding error of the "
        "threshold or the median can fall on its other side.",
    ],
)
def split_signal_segments(
    pcm: Tensor[np.float32],
    rate: Scalar[int],
    frame_ms: Scalar[int],
    hop_ms: Scalar[int],
    threshold_db: Scalar[float],
) -> Tensor[np.int64]:
    """Find the loud stretches of a signal, as (start, end) in milliseconds.

    `pcm` has shape [1, L] and `rate` samples a second. A frame's energy is the sum of its one-sided
    StftNorm bins under a periodic Hann window, in decibels. A frame is loud if that is above both
    the median and the loudest frame's plus `threshold_db`, which is therefore negative.
    A frame or hop has at most 4,194,304 samples, and all frames together at most 2^33.
    """
    width, hop = _samples("frame_ms", frame_ms, rate), _samples("hop_ms", hop_ms, rate)
    if _frame_count(pcm, hop) * width > _MAX_FRAMED_SAMPLES:
        raise ValueError(
            f"the frames hold more than {_MAX_FRAMED_SAMPLES} samples in all; "
            "use a longer hop, or split the signal"
        )
    if not np.isfinite(pcm).all():
        raise ValueError("pcm holds NaN or infinity; replace those samples")
    hann = (np.sin(np.pi * np.arange(width) / width) ** 2).astype(np.float32)
    spectra = _power_spectra(pcm, width, hop, hann, width // 2 + 1)
    energies = np.concatenate([block.sum(axis=1) for block in spectra])
    decibels = (10 * np.log10(1e-10 + energies)).astype(np.float32)
    median = np.sort(decibels)[len(decibels) // 2]
    is_loud = (decibels > decibels.max() + np.float32(threshold_db)) & (decibels > median)
    edges = np.flatnonzero(np.diff(np.pad(is_loud, 1)))
    seconds = (edges * hop).astype(np.float32) / np.float32(rate)
    return (seconds * np.float32(1000)).astype(np.int64).reshape(-1, 2)


@plugin.op(native=True, shape=dims(None, 2))
def merge_signal_segments(segments: Tensor[np.int64], gap_ms: Scalar[int]) -> Tensor[np.int64]:
    """Join the (start, end) segments that lie at most `gap_ms` apart.

    In the given order, a segment joins the one before if its start minus that one's end is at most
    `gap_ms`. The larger end is kept.
    """
    if segments.shape[1:] != (2,):
        raise ValueError(f"segments must have shape [K, 2], not {list(segments.shape)}")
    merged: list[list[int]] = []
    for start, end in segments.tolist():
        if merged and start - merged[-1][1] <= gap_ms:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return np.array(merged, np.int64).reshape(-1, 2)
