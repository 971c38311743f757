import numpy as np
import pytest

from ortx_core.testing import check, run
from ortx_plugin_math.signal import merge_signal_segments, split_signal_segments, stft_norm

# The literal expected values of this file are onnxruntime-extensions 0.15.2's.
RAMP = [[1, 2, 3, 4, 5, 6, 7]]


def noise(length, seed=0):
    return np.random.default_rng(seed).standard_normal((1, length), np.float32)


@pytest.mark.parametrize(
    ("n_fft", "window", "onesided", "expected"),
    [
        (4, [1, 2, 3, 4], True, [[121, 1600, 1444], [73, 296, 400], [25, 144, 196]]),
        (4, [1, 2, 3], True, [[64, 676, 400], [40, 208, 232], [16, 100, 64]]),
        (3, [1, 2, 3, 4, 5], False, [[9, 400, 1444], [9, 76, 193], [9, 76, 193]]),
        (1, [1], True, [[1, 16, 49]]),
    ],
)
def test_stft_pads_and_cuts_frames(n_fft, window, onesided, expected):
    result = check(stft_norm, RAMP, n_fft, 3, window, n_fft, onesided=onesided)
    np.testing.assert_allclose(result, [expected], rtol=1e-5)


@pytest.mark.parametrize("onesided", [True, False])
@pytest.mark.parametrize(
    ("length", "n_fft", "hop", "width"),
    [
        (16_000, 400, 160, 400),
        (9_000, 512, 128, 400),
        (5_000, 1009, 77, 1009),
        (3_000, 6, 1, 50),
        (100, 64, 2**63 - 1, 64),
        (3, 64, 1, 500),
        (0, 8, 2, 8),
    ],
)
def test_stft_is_a_product_with_the_fourier_matrix(length, n_fft, hop, width, onesided):
    pcm, window = noise(length), noise(width, 1)[0]
    result = check(stft_norm, pcm, n_fft, hop, window, n_fft, onesided=onesided)
    assert result.shape == (1, n_fft // 2 + 1 if onesided else n_fft, 1 + length // hop)

    padded = np.pad(pcm[0], (width // 2, width))
    frames = np.stack([padded[t : t + width] * window for t in range(0, length + 1, hop)])[
        :, :n_fft
    ]
    fourier = np.exp(-2j * np.pi * np.outer(range(result.shape[1]), range(frames.shape[1])) / n_fft)
    expected = np.abs(fourier @ frames.T) ** 2
    np.testing.assert_allclose(result[0], expected, atol=1e-5 * expected.max())


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ([RAMP, 4, 0, [1], 4], "hop must be"),
        ([RAMP, 4, -1, [1], 4], "hop must be"),
        ([RAMP, 0, 1, [1], 0], "n_fft must be"),
        ([RAMP, 2**40, 1, [1], 2**40], "n_fft must be"),
        ([RAMP, 4, 1, [], 4], "window must be"),
        ([RAMP, 4, 1, [[1]], 4], "window must be"),
        ([RAMP, 4, 1, [np.inf], 4], "window must not"),
        ([RAMP, 4, 1, [1], 3], "must equal n_fft"),
        ([RAMP[0], 4, 1, [1], 4], "pcm must have shape"),
        ([RAMP * 2, 4, 1, [1], 4], "pcm must have shape"),
        ([noise(10_000), 2**22, 1, [1], 2**22], "limit"),
    ],
)
def test_stft_refuses(inputs, cause, backend):
    with pytest.raises(Exception, match=cause):
        run(stft_norm, inputs, backend=backend)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_stft_of_a_sample_that_is_not_finite_spoils_only_its_frames(value):
    pcm = noise(400)
    pcm[0, 203] = value
    is_nan = np.isnan(check(stft_norm, pcm, 16, 8, [1] * 16, 16)[0])
    assert np.flatnonzero(is_nan.any(axis=0)).tolist() == [25, 26]
    assert is_nan[:, 25:27].all()


@pytest.mark.parametrize(
    ("hop_ms", "expected"),
    [(10, [[120, 270], [490, 640], [870, 1010]]), (50, [[150, 300], [500, 650], [900, 1050]])],
)
def test_split_finds_bursts(hop_ms, expected):
    pcm = np.random.default_rng(0).normal(size=(1, 16_000)) * np.repeat(
        [0, 1, 0, 0, 1, 0, 0, 1], 2000
    )
    assert (
        check(split_signal_segments, np.float32(pcm), 16_000, 25, hop_ms, -40).tolist() == expected
    )


@pytest.mark.parametrize("pcm", [np.zeros((1, 0)), np.zeros((1, 4_000)), np.ones((1, 40_000))])
def test_split_finds_nothing_in_a_steady_signal(pcm):
    assert check(split_signal_segments, np.float32(pcm), 16_000, 25, 10, -40).shape == (0, 2)


@pytest.mark.parametrize(
    ("rate", "frame_ms", "hop_ms"),
    [(16_000, 25, 10), (44_100, 10, 7), (1_000, 2, 1), (1_000, 3, 5)],
)
def test_split_agrees_with_the_transform(rate, frame_ms, hop_ms):
    # An offset and a tone at half the rate load the two bins that have no mirror image.
    pcm = noise(30_000, rate) + np.float32(np.tile([3, -1], 15_000))
    assert len(check(split_signal_segments, pcm, rate, frame_ms, hop_ms, -6)) > 5


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ([RAMP, 0, 25, 10], "frame_ms must"),
        ([RAMP, -1_000, -25, -10], "frame_ms must"),
        ([RAMP, 2**62, 2**62, 10], "frame_ms must"),
        ([RAMP, 16_000, 25, 0], "hop_ms must"),
        ([RAMP, 50, 25, 10], "hop_ms must"),
        ([RAMP[0], 16_000, 25, 10], "pcm must have shape"),
        ([[[1, np.nan]], 16_000, 25, 10], "NaN"),
        ([[[1, np.inf]], 16_000, 25, 10], "infinity"),
        ([noise(10_000), 1_000, 2**22, 1], "longer hop"),
    ],
)
def test_split_refuses(inputs, cause, backend):
    with pytest.raises(Exception, match=cause):
        run(split_signal_segments, [*inputs, -40], backend=backend)


def test_merge_keeps_the_order_and_the_larger_end():
    segments = [[0, 5], [6, 7], [1, 3], [20, 10], [12, 30]]
    assert check(merge_signal_segments, segments, 1).tolist() == [[0, 7], [20, 10], [12, 30]]
    assert check(merge_signal_segments, [[0, 5], [4, 7], [5, 9]], -2).tolist() == [[0, 5], [4, 9]]


@pytest.mark.parametrize("gap", [-(2**63), -1, 0, 5, 2**63 - 1])
def test_merge_does_not_overflow(gap):
    values = [-(2**63), -(2**63) + 1, -3, 0, 4, 9, 2**63 - 2, 2**63 - 1]
    segments = np.random.default_rng(0).choice(values, (300, 2))
    for start in range(0, 300, 30):
        assert len(check(merge_signal_segments, segments[start : start + 30], gap)) >= 1


@pytest.mark.parametrize("segments", [[], [1, 2], [[1, 2, 3]], [[[1, 2]]]])
def test_merge_refuses_other_shapes(segments, backend):
    with pytest.raises(Exception, match=r"shape \[K, 2\]"):
        run(merge_signal_segments, [segments, 0], backend=backend)
