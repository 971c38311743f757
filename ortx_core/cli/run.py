"""`ortx run`."""

import argparse
from pathlib import Path

from ..commands import Commands, add_command
from .session_options import add_session_options, session_keywords


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "run",
        _run,
        "run a model on rows of input, giving one result for each",
        'ortx run embedder.onnx "Zürich is lovely" "So is Bern"',
        "ortx run embedder.onnx -i lines.txt -o embeddings.npy",
        "ortx run embedder.onnx -i reviews.csv --column review -o results.jsonl",
        'ortx run reranker.onnx --set text="Where is Bern?" < passages.txt',
        'ortx run classifier.onnx "[5.1, 3.5, 1.4, 0.2]"',
    )
    parser.usage = "%(prog)s MODEL [VALUE ... | -i FILE] [-o FILE] [options]"
    add_session_options(parser)
    values = parser.add_argument(
        "values", nargs="+", default=[], metavar="VALUE", help="rows, in place of a file"
    )
    values.required = False  # With nargs="*", argparse would refuse values after an option.

    add = parser.add_argument_group("input").add_argument
    add("-i", "--input", type=Path, metavar="FILE", help="rows (default, or -: standard input)")
    add(
        "--format",
        choices=("text", "csv", "jsonl", "npy"),
        help="the file's format (default: by its extension, else text)",
    )
    add("--encoding", default="utf-8", metavar="NAME", help="its encoding (default: utf-8)")
    add(
        "--column",
        action="append",
        default=[],
        metavar="[INPUT=]NAME",
        help="the column or key for an input (default: the input's name); repeat it for a vector",
    )
    add(
        "--set",
        action="append",
        default=[],
        metavar="INPUT=VALUE",
        help="give an input the same value in every row",
    )
    add("--keep-blank-lines", action="store_true", help="read blank lines as rows")

    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", type=Path, metavar="FILE", help=".npy, else JSON Lines (default: print)")
    add(
        "--only",
        action="append",
        default=[],
        metavar="OUTPUT",
        help="keep this output of the model (default: all)",
    )
    add("--batch-size", type=_count, metavar="N", help="rows in a run (default: 32)")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number above 0, not '{text}'")
    return int(text)


def _run(arguments: argparse.Namespace) -> None:
    import sys

    from tqdm import tqdm

    from ..batches.fields import assign_fields
    from ..batches.reading import Source
    from ..batches.running import RowRunner
    from ..batches.writing import write_results
    from ..quiet_sessions import open_quietly

    path = None if str(arguments.input) == "-" else arguments.input
    # Redirected, /dev/stdout is a link to a file that is not ours to replace.
    output = None if str(arguments.output) in ("-", "/dev/stdout") else arguments.output
    if output and output.is_file():
        _protect_inputs(output, arguments.model, path or Path("/dev/stdin"))
    source = Source(
        arguments.values, path, arguments.format, arguments.encoding, arguments.keep_blank_lines
    )
    session = open_quietly(arguments.model, **session_keywords(arguments))
    fields, constants = assign_fields(session, arguments.column, arguments.set)
    runner = RowRunner(session, constants, arguments.only)
    # Someone who is typing wants an answer to each line.
    batch_size = arguments.batch_size or (1 if source.is_typed else 32)
    results = runner.results(source.rows(fields), batch_size)

    is_shown = sys.stderr.isatty() and not source.is_typed and (output or not sys.stdout.isatty())
    total = source.estimate_rows() if is_shown else None
    with tqdm(results, total=total, unit=" rows", disable=not is_shown, leave=False) as progress:
        write_results(progress, runner.outputs, output, flush_every=batch_size)


def _protect_inputs(output: Path, model: Path, rows: Path) -> None:
    from ..model_files import data_files, refuse_overwriting
    from ..models import load_graph

    refuse_overwriting(output, [model, rows])
    if model.suffix != ".ort":  # That format has no external data, and onnx can't read it.
        refuse_overwriting(output, data_files(load_graph(model), model.parent))
