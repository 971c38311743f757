"""Every kernel on inputs large enough for the pool, from several threads while its caches are cold.

`make sanitize` relies on this to show ThreadSanitizer each kernel at work.
"""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime as ort
import pytest
from stored_examples import load_examples

import ortx_core as core
from ortx_core.inventory import operator_reports
from ortx_core.testing import assert_same

THREADS = 3
EXAMPLES = {example.node.op_type: example for example in load_examples()}
OPERATORS = {report.operator.name: report.operator for report in operator_reports()}


def open_session(model, threads):
    options = ort.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return core.session(model, options, backend="native")


def more_rows(array, copies):
    return np.repeat(array, copies, axis=0)


def more_matrices(array, copies):
    return more_rows(array[None], copies)


def longer(array, copies):
    return (array + " ") * copies if array.dtype == object else np.repeat(array, copies, axis=-1)


def enlarged(example, grow):
    names = [p.name for p in OPERATORS[example.node.op_type].signatures[0].inputs]
    has_text = any(array.dtype == object for array in [*example.feeds.values(), *example.results])
    copies = 3000 if has_text else 20_000
    feeds = dict(example.feeds)
    for name, fed in zip(names, example.node.input, strict=False):
        array = feeds[fed]
        if name == "row_splits":
            feeds[fed] = np.arange(copies + 1) * array[-1]
        elif name != "window" and (array.size > 1 or name == "text"):
            feeds[fed] = grow(array, copies)
            if name == "text":  # Words that no cache has seen.
                feeds[fed].flat[1::2] += [" " + "a" * (n % 29) for n in range(feeds[fed].size // 2)]
    return feeds


def large_case(example):
    """Feeds that the kernel takes, and its results on one thread."""
    alone = open_session(example.model, 1)
    for grow in (more_rows, more_matrices, longer):
        feeds = enlarged(example, grow)
        with contextlib.suppress(Exception):
            return feeds, alone.run(None, feeds)
    pytest.fail("the kernel refuses every larger input; teach `enlarged` about it")


@pytest.mark.parametrize("name", sorted(EXAMPLES))
def test_threads_get_what_one_thread_gets(name):
    feeds, expected = large_case(EXAMPLES[name])
    session = open_session(EXAMPLES[name].model, THREADS)
    start = threading.Barrier(THREADS)

    def run(_):
        start.wait()
        return session.run(None, feeds)

    with ThreadPoolExecutor(THREADS) as pool:
        for results in pool.map(run, range(THREADS)):
            assert_same(results, expected)
