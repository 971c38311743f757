"""Reads a model's external data, and writes a model of any size whole or not at all."""

from collections.abc import Sequence
from pathlib import Path

import onnx
from onnx.external_data_helper import ExternalDataInfo, set_external_data, uses_external_data

from ortx_core import OrtxError
from ortx_core.commands import staged
from ortx_core.model_files import refuse_overwriting, tensors

# Protobuf's limit, less room for the fields around the tensors.
LARGEST_FILE = 2**31 - 2**24
# ONNX Runtime's shape inference can't read external data, so shapes and axes stay in the model.
_LEAST_EXTERNAL_BYTES = 1024
_PAGE = 4096  # Aligned weights can be mapped into memory.


def load_weights(model: onnx.ModelProto, origin: Path) -> None:
    """Moves the external data of a model that was read from `origin` into it."""
    for tensor in filter(uses_external_data, tensors(model)):
        _embed(tensor, _read_external(tensor, origin))


def save(model: onnx.ModelProto, origin: Path, output: Path, inputs: Sequence[Path]) -> Path | None:
    """Writes one file if it can, else returns the second one, which has the weights."""
    sizes = (_extent(t, origin)[2] for t in filter(uses_external_data, tensors(model)))
    inline = sum(len(a.s) for node in model.graph.node for a in node.attribute)
    if sum(sizes) + inline + origin.stat().st_size < LARGEST_FILE:
        load_weights(model, origin)
        with staged(output) as stage:
            stage.write_bytes(model.SerializeToString())
        return None
    data = output.with_name(f"{output.name}.data")
    refuse_overwriting(data, inputs)
    # Both are complete before either takes its place, and the weights go first.
    with staged(output) as stage, staged(data) as data_stage:
        _move_weights(model, origin, data_stage)
        stage.write_bytes(model.SerializeToString())
    return data


def _move_weights(model: onnx.ModelProto, origin: Path, destination: Path) -> None:
    """One tensor is in memory at a time."""
    with destination.open("wb") as file:
        for tensor in tensors(model):
            is_external = uses_external_data(tensor)
            content = _read_external(tensor, origin) if is_external else tensor.raw_data
            if len(content) >= _LEAST_EXTERNAL_BYTES:
                file.write(bytes(-file.tell() % _PAGE))
                tensor.raw_data = b""  # set_external_data insists on the field.
                set_external_data(tensor, destination.name, file.tell(), len(content))
                tensor.ClearField("raw_data")
                file.write(content)
            elif is_external:
                _embed(tensor, content)


def _embed(tensor: onnx.TensorProto, content: bytes) -> None:
    tensor.raw_data = content
    tensor.ClearField("data_location")
    tensor.ClearField("external_data")


def _read_external(tensor: onnx.TensorProto, origin: Path) -> bytes:
    # onnx's own reader refuses links, which is all that the Hugging Face cache has.
    path, offset, length = _extent(tensor, origin)
    with path.open("rb") as file:
        file.seek(offset)
        return file.read(length)


def _extent(tensor: onnx.TensorProto, origin: Path) -> tuple[Path, int, int]:
    """The file, offset and length of a tensor's data."""
    info = ExternalDataInfo(tensor)
    named = origin.parent / info.location
    path = named.resolve()
    # A model must not get an arbitrary file copied into the output.
    if not any(map(path.is_relative_to, (origin.parent.resolve(), origin.resolve().parent))):
        raise OrtxError(f"{origin} has weights outside its folder, in {path}; copy them into it.")
    if not path.is_file():
        raise OrtxError(f"{origin} has its weights in {named}, which is missing; copy that too.")
    offset, size = info.offset or 0, path.stat().st_size
    length = size - offset if info.length is None else info.length
    if not 0 <= offset <= offset + length <= size:
        raise OrtxError(f"{named} is cut short: it lacks '{tensor.name}'. Download it again.")
    return path, offset, length
