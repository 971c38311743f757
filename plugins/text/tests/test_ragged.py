import numpy as np
import pytest

from ortx_core.testing import check, run
from ortx_plugin_text.ragged import (
    ragged_tensor_to_dense,
    ragged_tensor_to_sparse,
    string_ragged_tensor_to_dense,
)

# What TensorFlow 2.22's to_sparse() and to_tensor() give for these splits is expected below.
SPLITS = [0, 2, 2, 5, 6]


def test_sparse():
    indices, shape = check(ragged_tensor_to_sparse, SPLITS)
    assert indices.tolist() == [[0, 0], [0, 1], [2, 0], [2, 1], [2, 2], [3, 0]]
    assert shape.tolist() == [4, 3]


def test_dense_as_tf2onnx_writes_it(backend):
    attributes = {"num_row_partition_tensors": 1, "row_partition_types": ["ROW_SPLITS"]}
    inputs = [-1, [3, 1, 4, 1, 5, 9], -1, SPLITS]
    dense = run(ragged_tensor_to_dense, inputs, attributes, backend=backend)
    assert dense.tolist() == [[3, 1, -1], [-1, -1, -1], [4, 1, 5], [9, -1, -1]]


@pytest.mark.parametrize("default", [[], ["x"], ["x"] * 5])
def test_string_rows_come_from_the_splits(default):
    values = ["a", "b\0c", "é", "", "e", "f"]
    dense = check(string_ragged_tensor_to_dense, -1, values, SPLITS, np.array(default, object))
    assert dense.tolist() == [["a", "b\0c", ""], ["", "", ""], ["é", "", "e"], ["f", "", ""]]


def test_dense_rows_need_not_use_all_values():
    assert check(ragged_tensor_to_dense, -1, [1, 2, 3, 4, 5], 9, [1, 2, 4]).tolist() == [
        [2, 9],
        [3, 4],
    ]


@pytest.mark.parametrize("rows", [0, 3])
def test_no_values(rows):
    splits = [0] * (rows + 1)
    indices, shape = check(ragged_tensor_to_sparse, splits)
    assert (indices.shape, shape.tolist()) == ((0, 2), [rows, 0])
    assert check(ragged_tensor_to_dense, -1, [], 9, splits).shape == (rows, 0)
    assert check(string_ragged_tensor_to_dense, -1, [], splits, "").shape == (rows, 0)


@pytest.mark.parametrize(("rows", "longest"), [(5, 3), (20_000, 2), (3_000, 40), (3, 30_000)])
def test_sparse_indices_find_the_values_in_the_dense_tensor(rows, longest):
    splits = np.pad(np.random.default_rng(rows).integers(0, longest + 1, rows).cumsum(), (1, 0))
    values = np.arange(1, splits[-1] + 1)
    indices, shape = check(ragged_tensor_to_sparse, splits)
    dense = check(ragged_tensor_to_dense, -1, values, 0, splits)
    assert list(dense.shape) == shape.tolist()
    np.testing.assert_array_equal(np.argwhere(dense), indices)
    np.testing.assert_array_equal(dense[tuple(indices.T)], values)
    strings = check(string_ragged_tensor_to_dense, -1, values.astype(str), splits, "")
    np.testing.assert_array_equal(strings, np.where(dense, dense.astype(str), ""))


@pytest.mark.parametrize(
    ("splits", "cause"),
    [
        ([], "must have shape"),
        (0, "must have shape"),
        ([[0, 1]], "must have shape"),
        ([-1, 1], "not negative"),
        ([0, 2, 1], "sorted"),
        ([0, 2**63 - 1, -(2**63), -1, 2], "sorted"),
        ([0, 2**40], "limit|number of values"),
        ([0, 2**63 - 1], "limit|number of values"),
    ],
)
def test_malformed_splits_are_refused(splits, cause, backend):
    for op, inputs in [
        (ragged_tensor_to_sparse, [splits]),
        (ragged_tensor_to_dense, [-1, [1, 2], 0, splits]),
        (string_ragged_tensor_to_dense, [-1, ["a", "b"], splits, ""]),
    ]:
        with pytest.raises(Exception, match=cause):
            run(op, inputs, backend=backend)


@pytest.mark.parametrize(
    ("op", "inputs", "cause"),
    [
        (ragged_tensor_to_sparse, [[1, 3]], "start at 0"),
        (ragged_tensor_to_dense, [-1, [1, 2], 0, [0, 3]], "number of values"),
        (ragged_tensor_to_dense, [-1, [[1, 2]], 0, [0, 1]], "must be a vector"),
        (ragged_tensor_to_dense, [-1, [1], [], [0, 1]], "default_value"),
        (ragged_tensor_to_dense, [-1, [0] * 10**5, 0, [0] * 10**5 + [10**5]], "limit"),
        (string_ragged_tensor_to_dense, [-1, [""] * 10**5, [0] * 10**5 + [10**5], ""], "limit"),
    ],
)
def test_other_bad_inputs_are_refused(op, inputs, cause, backend):
    with pytest.raises(Exception, match=cause):
        run(op, inputs, backend=backend)
