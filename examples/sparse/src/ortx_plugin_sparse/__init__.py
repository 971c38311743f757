"""An opaque type that operators in C++ and in Python take and return."""

from typing import NamedTuple

import numpy as np

from ortx_core import Plugin, Tensor, check_output_size, dims, opaque

plugin = Plugin("sparse", domain="ai.onnx.ml")


@opaque("ai.onnx")
class SparseTensorSample(NamedTuple):
    values: Tensor[np.int64]
    indices: Tensor[np.int64]
    shape: Tensor[np.int64]


@plugin.op(native=True)
def construct_sparse_tensor(
    values: Tensor[np.int64], indices: Tensor[np.int64], shape: Tensor[np.int64]
) -> SparseTensorSample:
    """A vector of length `shape[0]` that has `values` at `indices`, and zeros elsewhere."""
    if values.ndim != 1 or indices.shape != values.shape or shape.shape != (1,):
        raise ValueError("give values and indices the shape [N], and shape the shape [1]")
    return SparseTensorSample(values, indices, shape)


@plugin.op(native=True, shape=dims(1))
def fetch_sparse_tensor_shape(sparse: SparseTensorSample) -> Tensor[np.int64]:
    """The shape that the sparse tensor was made with."""
    return sparse.shape


@plugin.op(shape=dims(None))
def sparse_tensor_to_dense(sparse: SparseTensorSample) -> Tensor[np.int64]:
    """The vector with its zeros. It has no kernel, and takes what the kernels make."""
    check_output_size(sparse.shape, np.int64)
    dense = np.zeros(sparse.shape, np.int64)
    dense[sparse.indices] = sparse.values
    return dense
