"""`ortx text attach` and `ortx text export`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ortx_core import OrtxError

from .declaration import plugin

if TYPE_CHECKING:
    from argparse import Namespace
    from pathlib import Path

    from ortx_core.commands import Commands

_SOURCE = "a tokenizer.json, a SentencePiece model, a folder, or a name on the Hugging Face hub"


@plugin.commands
def add_commands(commands: Commands) -> None:
    from pathlib import Path

    from ortx_core.commands import add_command

    attach_example = "ortx text attach model.onnx --tokenizer ./minilm --pooling mean -o out.onnx"
    export_example = "ortx text export google-bert/bert-base-uncased -o tokenizer.onnx"
    text = add_command(
        commands,
        "text",
        lambda _: text.print_help(),
        "make models that take text",
        attach_example,
        export_example,
    )
    subcommands = text.add_subparsers(title="commands", metavar="COMMAND")

    attach = add_command(
        subcommands,
        "attach",
        _attach,
        "put a tokenizer in front of a model",
        attach_example,
        "ortx text attach reranker.onnx --tokenizer tokenizer.json --pairs -o out.onnx",
    )
    attach.add_argument("model", type=Path, metavar="MODEL", help="an ONNX file that takes ids")
    attach.add_argument("--tokenizer", required=True, metavar="SOURCE", help=_SOURCE)
    attach.add_argument(
        "--pooling", choices=("mean", "cls", "last"), help="give one `embedding` for each text"
    )
    attach.add_argument("--normalize", action="store_true", help="scale it to length 1")

    export = add_command(
        subcommands,
        "export",
        _export,
        "write a tokenizer alone as a model",
        export_example,
        "ortx text export tokenizer.json --decoder -o detokenizer.onnx",
    )
    export.add_argument("source", metavar="SOURCE", help=_SOURCE)
    export.add_argument("--decoder", action="store_true", help="from ids back to text")

    for parser, default in ((attach, "the model's own limit"), (export, "no limit")):
        add = parser.add_argument
        add("--pairs", action="store_true", help="take `text` and `text_pair`")
        add("--max-length", type=int, metavar="N", help=f"cut at N tokens (default: {default})")
        add("-o", "--output", type=Path, required=True, metavar="OUT", help="the file to write")


def _attach(arguments: Namespace) -> None:
    from ortx_core.model_files import data_files
    from ortx_core.models import load_graph

    from .attaching.joining import join
    from .attaching.weights import save
    from .sources import resolve_source

    origin = arguments.model
    model = load_graph(origin)
    source = resolve_source(arguments.tokenizer)
    inputs = [origin, *data_files(model, origin.parent), *_files_of(arguments.tokenizer)]
    _check_output(arguments.output, inputs)
    options = arguments.pooling, arguments.normalize, arguments.pairs, arguments.max_length
    limit = join(model, source, *options)
    data = save(model, origin, arguments.output, inputs)
    results = ", ".join(value.name for value in model.graph.output)
    texts = "text, text_pair" if arguments.pairs else "text"
    print(f"Wrote {arguments.output}: {texts} (cut at {limit} tokens) -> {results}")
    if data:
        print(f"It is over 2 GB, so its weights are in {data.name}; keep the two together.")


def _export(arguments: Namespace) -> None:
    from ortx_core.commands import staged

    from .models import detokenizer_model, tokenizer_model
    from .sources import resolve_source
    from .trial import try_out

    if arguments.decoder and (arguments.pairs or arguments.max_length is not None):
        raise OrtxError("--pairs and --max-length are for encoding; drop them or --decoder.")
    source = resolve_source(arguments.source)
    _check_output(arguments.output, _files_of(arguments.source))
    if arguments.decoder:
        model = detokenizer_model(source)
    else:
        model = tokenizer_model(source, pairs=arguments.pairs, max_length=arguments.max_length)
    try_out(model)
    with staged(arguments.output) as stage:
        stage.write_bytes(model.SerializeToString())
    ends = (", ".join(v.name for v in side) for side in (model.graph.input, model.graph.output))
    print(f"Wrote {arguments.output}: {' -> '.join(ends)}")


def _files_of(name: str) -> list[Path]:
    """The local files that a tokenizer and its settings may have been read from."""
    from pathlib import Path

    from .sources import FILE_NAMES

    path = Path(name).expanduser()
    folder = path if path.is_dir() else path.parent
    return [path, *folder.glob("*.json"), *(folder / each for each in FILE_NAMES)]


def _check_output(output: Path, inputs: list[Path]) -> None:
    from ortx_core.model_files import refuse_overwriting

    if output.exists() and not output.is_file():
        raise OrtxError(f"{output} is no ordinary file; name one to write, such as out.onnx.")
    refuse_overwriting(output, inputs)
