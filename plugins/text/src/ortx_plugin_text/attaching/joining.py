"""`attach`."""

import os
from pathlib import Path
from typing import Any

import onnx
from onnx import TensorProto, helper, version_converter

from ortx_core import OrtxError
from ortx_core.models import Model, load_graph

from ..models import tokenizer_model
from ..sources import Source, resolve_source
from ..trial import try_out
from .editing import Editor, import_domain, standard_opset
from .inputs import IDS, MASK, POSITIONS, TYPES, TokenInputs, match_inputs
from .pooling import POOLINGS, add_embedding
from .positions import first_position, model_config, token_limit
from .pruning import prune, remove_if
from .weights import load_weights

_OLDEST_OPSET = 7  # That ONNX Runtime runs.
_OPSET_OF_CUMSUM = 11


def attach(
    model: Model,
    tokenizer: Any,
    *,
    pooling: str | None = None,
    normalize: bool = False,
    pairs: bool = False,
    max_length: int | None = None,
) -> onnx.ModelProto:
    """A copy of `model` that takes `text` (and with `pairs`, `text_pair`) in place of token ids.

    `model` is a path, bytes or a ModelProto, and `tokenizer` a source as for `tokenizer_model`.
    With `pooling` ("mean", "cls" or "last") or `normalize` (to length 1), the one output is
    `embedding`. Texts are cut at `max_length` tokens: by default the model's own limit, read from
    the files beside the tokenizer.

    The external data of a path is read into the result. Save one over 2 GB with
    `onnx.save(..., save_as_external_data=True)`, or use `ortx text attach`.
    """
    if isinstance(model, onnx.ModelProto):
        copy = onnx.ModelProto()
        copy.CopyFrom(model)  # Unlike serialising, this works past 2 GB.
    else:
        copy = load_graph(model)
    join(copy, resolve_source(tokenizer), pooling, normalize, pairs, max_length)
    if isinstance(model, str | os.PathLike):
        load_weights(copy, Path(model))
    return copy


def join(
    model: onnx.ModelProto,
    source: Source,
    pooling: str | None,
    normalize: bool,
    pairs: bool,
    max_length: int | None,
) -> int:
    """Changes `model` in place, and returns the length that texts are cut at."""
    if pooling not in (None, *POOLINGS):
        raise ValueError(f"pooling must be one of {', '.join(POOLINGS)} or None, not {pooling!r}")
    inputs = match_inputs(model.graph)
    config = model_config(source)
    limit = token_limit(source, config, inputs.fixed_length, max_length)
    # On the right, padding moves no token, so an embedding does not depend on its batch.
    pads_left = not pooling and source.settings.get("padding_side") == "left"
    tokenizer = tokenizer_model(
        source,
        pairs=pairs,
        max_length=limit,
        padding="max_length" if inputs.fixed_length else "longest",
        pad_to_multiple_of=inputs.fixed_length or 1,
        padding_side="left" if pads_left else "right",
        **_sentencepiece_ends(source, config),
    )
    try_out(tokenizer)

    needs_cumsum = POSITIONS in inputs.by_role or pooling == "last"
    _raise_opset(model, _OPSET_OF_CUMSUM if needs_cumsum else _OLDEST_OPSET)
    editor = Editor(model)
    # Matched again, since raising the opset makes a new graph.
    mask = _feed(editor, tokenizer, match_inputs(model.graph), first_position(config), pads_left)
    if pooling or normalize:
        add_embedding(editor, mask, inputs.batch, pooling, normalize)
        prune(model.graph)
    return limit


def _sentencepiece_ends(source: Source, config: dict[str, Any]) -> dict[str, Any]:
    """A SentencePiece file does not say which special tokens a model was trained with."""
    if source.format != "sentencepiece":
        return {}
    stated = {end: source.settings.get(f"{end}_token") for end in ("add_bos", "add_eos")}
    if config and set(stated.values()) == {None}:
        raise OrtxError(
            "transformers adds special tokens to this SentencePiece model's ids, and may renumber "
            "them. Pass the model's tokenizer.json, which AutoTokenizer's save_pretrained() writes."
        )
    return {end: bool(is_added) for end, is_added in stated.items()}


def _raise_opset(model: onnx.ModelProto, least: int) -> None:
    """Converting can fail or change a graph, so new nodes adapt to the model wherever they can."""
    opset = standard_opset(model)
    if opset >= least:
        return
    try:
        model.graph.CopyFrom(version_converter.convert_version(model, least).graph)
    except Exception as error:
        raise OrtxError(
            f"This needs opset {least}, and the model can't be converted from {opset} ({error}). "
            "Export it with a newer opset."
        ) from error
    for entry in model.opset_import:
        if entry.domain in ("", "ai.onnx"):
            entry.version = least


def _feed(
    editor: Editor, tokenizer: onnx.ModelProto, inputs: TokenInputs, first: int, pads_left: bool
) -> str:
    """Puts the tokenizer in the place of the model's inputs. Returns the int64 mask's name."""
    graph, [node] = editor.model.graph, tokenizer.graph.node
    import_domain(editor.model, [node.domain], 1)
    texts = [editor.claim(name) for name in node.input]
    roles = (IDS, MASK, TYPES) if TYPES in inputs.by_role else (IDS, MASK)
    values = {role: editor.new_name(f"ortx/{role}") for role in roles}
    node.name = editor.new_name("ortx/Tokenizer")
    node.output[:] = values.values()
    editor.nodes.append(node)
    if POSITIONS in inputs.by_role:
        values[POSITIONS] = _positions(editor, values[MASK], first, pads_left)
    # The old inputs keep their names, so that nothing which reads them has to change.
    for role, declared in inputs.by_role.items():
        dtype = declared.type.tensor_type.elem_type
        editor.add("Cast", values[role], output=declared.name, to=dtype)
    editor.place_first()

    fed = {declared.name for declared in inputs.by_role.values()}
    # ONNX Runtime fuses attention only where it knows these shapes.
    shaped = [value for value in inputs.by_role.values() if value.type.tensor_type.shape.dim]
    remove_if(graph.value_info, lambda value: value.name in fed)
    graph.value_info.extend(shaped)
    remove_if(graph.input, lambda value: value.name in fed)
    remove_if(graph.initializer, lambda tensor: tensor.name in fed)
    for name in reversed(texts):
        text = helper.make_tensor_value_info(name, TensorProto.STRING, [inputs.batch])
        graph.input.insert(0, text)
    return values[MASK]


def _positions(editor: Editor, mask: str, first: int, pads_left: bool) -> str:
    counted = mask
    if not pads_left:
        counted = editor.add("Add", editor.add("Sub", mask, mask), editor.constant(1))
    before = editor.add("CumSum", counted, editor.constant(1), exclusive=1)
    return editor.add("Add", before, editor.constant(first))
