import numpy as np
import pytest

from ortx_core.testing import check, run
from ortx_plugin_math.segments import (
    segment_extraction,
    segment_max,
    segment_mean,
    segment_min,
    segment_sum,
    unsorted_segment_sum,
)

SORTED = [segment_sum, segment_mean, segment_max, segment_min]
DTYPES = [np.float32, np.float64, np.int32, np.int64]
DATA = [[1, -8], [2, 5], [-4, 0], [7, 7], [-3, -6]]
NAN, INF = np.nan, np.inf


# The expected values of this file are TensorFlow 2.22's, unless they are computed.
@pytest.mark.parametrize("id_dtype", [np.int32, np.int64])
@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(
    ("op", "first", "last"),
    [
        (segment_sum, [-1, -3], [4, 1]),
        (segment_mean, [-1 / 3, -1], [2, 0.5]),
        (segment_max, [2, 5], [7, 7]),
        (segment_min, [-4, -8], [-3, -6]),
    ],
)
def test_unused_ids_give_zero_rows(op, first, last, dtype, id_dtype):
    data, ids = np.array(DATA, dtype), np.array([1, 1, 1, 4, 4], id_dtype)
    expected = np.array([[0, 0], first, [0, 0], [0, 0], last]).astype(dtype)
    np.testing.assert_array_equal(check(op, data, ids), expected, strict=True)
    np.testing.assert_array_equal(check(op, data[:, 0].copy(), ids), expected[:, 0], strict=True)


def test_unsorted_sum_with_the_int32_count_that_tf2onnx_leaves():
    result = check(unsorted_segment_sum, DATA, np.int32([2, -1, 0, 2, 0]), np.int32(4))
    assert result.tolist() == [[-7, -6], [0, 0], [8, -1], [0, 0]]


@pytest.mark.parametrize("width", [1, 16])
@pytest.mark.parametrize("op", [segment_max, segment_min])
def test_nan_wins_and_infinity_stays(op, width):
    data = np.float32([NAN, 1, 1, NAN, -INF, -INF, INF, INF])[:, None].repeat(width, 1)
    result = check(op, data, [0, 0, 1, 1, 2, 2, 3, 3])
    np.testing.assert_array_equal(result[:, -1], [NAN, NAN, -INF, INF])


def test_integers_wrap_around():
    data = np.int32([2**31 - 1] * 2)
    assert check(segment_sum, data, [0, 0]).tolist() == [-2]
    assert check(segment_mean, data, [0, 0]).tolist() == [-1]
    assert check(segment_mean, np.int64([-(2**62), -3]), [0, 0]).tolist() == [-(2**61) - 1]


@pytest.mark.parametrize("op", SORTED)
def test_empty_data(op):
    assert check(op, np.zeros((0, 2, 3), np.float32), np.int64([])).shape == (0, 2, 3)
    assert check(op, np.zeros((2, 0), np.float32), [0, 2**40]).shape == (2**40 + 1, 0)


@pytest.mark.parametrize("op", SORTED)
@pytest.mark.parametrize(
    ("shape", "segments"),
    [((70_000,), 5_000), ((70_000,), 3), ((40_000,), 10**6), ((3_000, 19), 900), ((5, 20_000), 4)],
)
def test_kernel_equals_fallback_across_pieces(op, shape, segments):
    random = np.random.default_rng(segments)
    ids = np.sort(random.integers(0, segments, shape[0]))
    for dtype in (np.float32, np.int64):
        inputs = [random.normal(0, 1000, shape).astype(dtype), ids]
        kernel, fallback = (run(op, inputs, backend=b) for b in ("native", "python"))
        np.testing.assert_array_equal(kernel, fallback, strict=True)


@pytest.mark.parametrize("op", SORTED)
@pytest.mark.parametrize(
    ("data", "ids", "cause"),
    [
        ([1, 2], [-1, 0], "not negative"),
        ([1, 2, 3], [0, 9, 1], "sorted"),
        ([1, 2], [2**63 - 1, -(2**63)], "sorted"),
        (np.ones(70_000, np.float32), np.arange(70_000) % 65_536, "sorted"),
        ([1, 2], [0], "one id for each row"),
        ([1, 2], [[0, 0]], "one id for each row"),
        (1, 0, "one id for each row"),
        ([1], [2**40], "limit"),
        ([1], [2**63 - 1], "limit"),
    ],
)
def test_bad_ids_are_refused(op, data, ids, cause, backend):
    with pytest.raises(Exception, match=cause):
        run(op, [data, ids], backend=backend)


def test_unsorted_ids_of_any_rank():
    assert check(unsorted_segment_sum, [[1, 2], [3, 4]], [[0, 1], [1, 0]], 2).tolist() == [5, 5]
    assert check(unsorted_segment_sum, [1, 2], 1, [2]).tolist() == [[0, 0], [1, 2]]
    assert check(unsorted_segment_sum, 1, 0, 2).tolist() == [1, 0]
    assert check(unsorted_segment_sum, [1], [-1], 0).shape == (0,)
    assert check(unsorted_segment_sum, np.zeros((0, 2)), np.int64([]), 1).tolist() == [[0, 0]]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(5_000,), (900, 7), (900, 300)])
def test_unsorted_sum_is_a_product_with_one_hot_rows(shape, dtype):
    random = np.random.default_rng(0)
    data, ids = random.integers(-9, 9, shape).astype(dtype), random.integers(-3, 50, shape[0])
    expected = (np.arange(53)[:, None] == ids) @ data
    np.testing.assert_array_equal(check(unsorted_segment_sum, data, ids, 53), expected, strict=True)


@pytest.mark.parametrize(
    ("ids", "segments", "cause"),
    [
        ([0, 2], 2, "below num_segments"),
        ([0, 0], -1, "not negative"),
        ([0, 0], [1, 1], "one value"),
        ([0], 1, "must start with"),
        ([[0], [0]], 1, "must start with"),
        (np.int32([0, 0]), 2**40, "limit"),
    ],
)
def test_bad_unsorted_ids_are_refused(ids, segments, cause, backend):
    with pytest.raises(Exception, match=cause):
        run(unsorted_segment_sum, [[1, 2], ids, segments], backend=backend)


def test_extraction():
    spans, values = check(segment_extraction, [[0, 1, 1, 2, 0, -1, -1]])
    assert spans.tolist() == [[1, 3], [3, 4], [5, 7]]
    assert values.tolist() == [1, 2, -1]
    assert check(segment_extraction, [0, 0]).spans.shape == (0, 2)


@pytest.mark.parametrize("longest", [1, 20, 40_000])
def test_extracted_runs_rebuild_the_ids(longest):
    random = np.random.default_rng(longest)
    count = 4 + 100_000 // longest
    ids = random.integers(0, 3, count).repeat(random.integers(1, longest + 1, count))
    spans, values = check(segment_extraction, ids)
    rebuilt = np.zeros_like(ids)
    for (start, end), value in zip(spans, values, strict=True):
        rebuilt[start:end] = value
    np.testing.assert_array_equal(rebuilt, ids)


@pytest.mark.parametrize("ids", [3, [[1], [2]], [[[1]]], np.zeros((0, 1), np.int64)])
def test_extraction_refuses_other_shapes(ids, backend):
    with pytest.raises(Exception, match=r"shape \[N\] or \[1, N\]"):
        run(segment_extraction, [ids], backend=backend)
