"""The files that a model consists of, and keeping outputs off them. Imports onnx."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import onnx
from onnx.external_data_helper import ExternalDataInfo, uses_external_data

from .errors import OrtxError
from .models import bodies


def tensors(model: onnx.ModelProto) -> Iterator[onnx.TensorProto]:
    """Every initializer and tensor attribute, also of subgraphs and functions."""
    for body in bodies(model):
        sparse: list[onnx.SparseTensorProto] = []
        if isinstance(body, onnx.GraphProto):
            yield from body.initializer
            sparse += body.sparse_initializer
        for attribute in (attribute for node in body.node for attribute in node.attribute):
            yield from [attribute.t] if attribute.HasField("t") else attribute.tensors
            sparse += [attribute.sparse_tensor] if attribute.HasField("sparse_tensor") else []
        for tensor in sparse:
            yield from (tensor.values, tensor.indices)


def data_files(model: onnx.ModelProto, folder: Path) -> set[Path]:
    """The files with the external data of a model that is in `folder`."""
    external = filter(uses_external_data, tensors(model))
    return {folder / ExternalDataInfo(tensor).location for tensor in external}


def refuse_overwriting(output: Path, inputs: Iterable[Path]) -> None:
    """Raises if `output` is one of `inputs`, under any name."""
    for path in inputs:
        if output.is_file() and path.exists() and os.path.samefile(output, path):
            raise OrtxError(f"Writing {output} would destroy an input; choose another output.")
