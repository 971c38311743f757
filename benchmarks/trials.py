"""Ways to time one contender on one case, and one-node models to time."""

import ctypes
import json
import os
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

THREADS = 2
ROUNDS = 10
ROUND_SECONDS = 0.004
# A slow measurement sits out the remaining rounds, once it has had three and used this much time.
ENOUGH_SECONDS = 0.1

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
    seconds: list[float] = []

    def one_round(_: int) -> None:
        if len(seconds) >= 3 and sum(seconds) > ENOUGH_SECONDS:
            return
        start = time.perf_counter()
        for metric, measure in metrics.items():
            values[metric].append(measure())
        seconds.append(time.perf_counter() - start)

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


def peak_memory(call: Callable[[], object]) -> float:
    """How many bytes the process's resident memory grows by at most during `call`."""

    def peak() -> int:
        status = Path("/proc/self/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024

    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak to the present.
    before = peak()
    call()
    return peak() - before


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
    # As by default, the pool's thread has a core of its own; given a thread count, it would not.
    core = sorted(os.sched_getaffinity(0))[-1]
    options.add_session_config_entry("session.intra_op_thread_affinities", str(core + 1))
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


def own_times(session: Any) -> list[float]:
    """For each run of a profiled one-node model, the microseconds that its node took."""
    events = json.loads(Path(session.end_profiling()).read_text())
    return [event["dur"] for event in events if event["name"].endswith("_kernel_time")]


def run_model(library: str, model: bytes, feeds: Feeds) -> Trial:
    """Time `session.run` on the same feeds: the whole "call", and the operator's "own" share.

    The first half of the rounds times calls. The second runs under ONNX Runtime's profiler, which
    adds a few microseconds of its own, in a session that replaces the first and its threads.
    """
    folder = tempfile.TemporaryDirectory()
    session = open_session(library, model)
    runs_by_round: list[int] = []

    def run() -> None:
        session.run(None, feeds)

    def profile() -> float:
        runs_by_round.append(len(times := call_times(run)))
        return sum(times)

    plain, profiled = repeat(run), best_of(seconds=profile)

    def one_round(index: int) -> None:
        nonlocal session
        if index == ROUNDS // 2:
            session = open_session(library, model, f"{folder.name}/profile")
        (plain if index < ROUNDS // 2 else profiled).round(index)

    def figures() -> dict[str, float]:
        with folder:
            times = iter(own_times(session))
        # The profiler counts whole microseconds; the grouped median interpolates between them.
        medians = [statistics.median_grouped(list(islice(times, runs))) for runs in runs_by_round]
        return plain.figures() | {"own": min(medians) * 1e-6}

    run()
    return Trial(one_round, figures)
