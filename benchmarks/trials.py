"""Ways to time one contender on one case, and one-node models to time."""

import json
import statistics
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

THREADS = 2
ROUNDS = 5
ROUND_SECONDS = 0.008

Batch = TypeVar("Batch")
Feeds = Mapping[str, Any]


class Trial(NamedTuple):
    """`round` is called ROUNDS times, with its index; `figures` then gives each metric's value.

    Less is better. "call" and "own" are seconds per call, "memory" is bytes, and "bytes" is the
    input of one call, which makes the table show a throughput.
    """

    round: Callable[[int], None]
    figures: Callable[[], dict[str, float]]


def best_of(**metrics: Callable[[], float]) -> Trial:
    """Take each measurement once a round and keep the least, since noise only adds."""
    values: dict[str, list[float]] = {metric: [] for metric in metrics}

    def one_round(_: int) -> None:
        for metric, measure in metrics.items():
            values[metric].append(measure())

    return Trial(one_round, lambda: {metric: min(seen) for metric, seen in values.items()})


def call_times(call: Callable[[], object]) -> list[float]:
    """The seconds of each call in a round's worth of calls."""
    times: list[float] = []
    deadline = time.perf_counter() + ROUND_SECONDS
    while (start := time.perf_counter()) < deadline or not times:
        call()
        times.append(time.perf_counter() - start)
    return times


def repeat(call: Callable[[], object]) -> Trial:
    """Time the same call again and again. Not for anything that caches its input."""
    return best_of(call=lambda: statistics.median(call_times(call)))


def stream(call: Callable[[Batch], object], batches: Sequence[Batch], total_bytes: int) -> Trial:
    """Time one pass over `batches`, each seen once, cold caches included."""
    seconds: list[float] = []

    def one_round(index: int) -> None:
        share = batches[len(batches) * index // ROUNDS : len(batches) * (index + 1) // ROUNDS]
        start = time.perf_counter()
        for batch in share:
            call(batch)
        seconds.append(time.perf_counter() - start)

    count = len(batches)
    return Trial(one_round, lambda: {"call": sum(seconds) / count, "bytes": total_bytes / count})


def one_node_model(
    op_type: str,
    feeds: Feeds,
    outputs: Sequence[Any],
    domain: str = "ai.onnx.contrib",
    opset: int = 17,
    **attributes: Any,
) -> bytes:
    """A model whose inputs are `feeds`, in order, and whose outputs have the dtypes `outputs`."""
    import numpy as np
    from onnx import helper

    def declare(name: str, dtype: Any) -> Any:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        return helper.make_tensor_value_info(name, element, None)

    results = [declare(f"output{i}", dtype) for i, dtype in enumerate(outputs)]
    node = helper.make_node(
        op_type, list(feeds), [result.name for result in results], domain=domain, **attributes
    )
    inputs = [declare(name, value.dtype) for name, value in feeds.items()]
    opsets = [helper.make_opsetid(*entry) for entry in {domain: 1, "": opset}.items()]
    graph = helper.make_graph([node], op_type, inputs, results)
    return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())


def open_session(library: str, model: bytes, profile_prefix: str = "") -> Any:
    """A session with the operators of "ortx", of "extensions", or (any other name) of neither."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    options.log_severity_level = 4
    options.enable_profiling = bool(profile_prefix)
    options.profile_file_prefix = profile_prefix
    if library == "ortx":
        import ortx_core

        options.register_custom_ops_library(ortx_core.build())
    elif library == "extensions":
        import onnxruntime_extensions

        options.register_custom_ops_library(onnxruntime_extensions.get_library_path())
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def own_time(library: str, model: bytes, feeds: Feeds) -> float:
    """The seconds that a run spends in the model's nodes, by ONNX Runtime's profiler."""
    with tempfile.TemporaryDirectory() as folder:
        session = open_session(library, model, f"{folder}/profile")
        # The first runs fault in the arena's pages.
        warm_up = 2
        for _ in range(warm_up):
            session.run(None, feeds)
        call_times(lambda: session.run(None, feeds))
        events = json.loads(Path(session.end_profiling()).read_text())
    by_node: dict[str, list[int]] = {}
    for event in events:
        if event["name"].endswith("_kernel_time"):
            by_node.setdefault(event["name"], []).append(event["dur"])
    # The profiler counts whole microseconds; the grouped median interpolates between them.
    return sum(statistics.median_grouped(times[warm_up:]) for times in by_node.values()) * 1e-6


def run_model(library: str, model: bytes, feeds: Feeds) -> Trial:
    """Time `session.run` on the same feeds: the whole "call", and the operator's "own" share."""
    session = open_session(library, model)
    session.run(None, feeds)
    return best_of(
        call=lambda: statistics.median(call_times(lambda: session.run(None, feeds))),
        own=lambda: own_time(library, model, feeds),
    )
