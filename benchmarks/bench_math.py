"""The math and ragged operators beside onnxruntime-extensions, ONNX Runtime's twins and numpy."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from harness import Suite
from numpy.typing import NDArray
from report import Figures
from trials import (
    Feeds,
    Trial,
    best_of,
    one_node_model,
    open_session,
    peak_memory,
    repeat,
    run_model,
)

Array = NDArray[Any]
Inputs = Callable[[int], list[Array]]

SIZES = {"one": 1, "medium": 1_000, "large": 100_000}
F32, I64 = np.float32, np.int64


def random() -> np.random.Generator:
    return np.random.default_rng(0)


def floats(*shape: int) -> Array:
    return random().standard_normal(shape, F32)


def scalars(*values: int) -> list[Array]:
    return [np.array([value], I64) for value in values]


def sorted_ids(count: int) -> Array:
    """Segments of unequal lengths, ten on average. onnxruntime-extensions refuses gaps."""
    return np.concatenate([[0], (random().random(count - 1) < 0.1).cumsum()])


def segments(size: int, width: int) -> list[Array]:
    rows = max(1, size // width)
    return [floats(rows, min(size, width)), sorted_ids(rows)]


def unsorted_segments(size: int, width: int) -> list[Array]:
    data, ids = segments(size, width)
    return [data, random().permutation(ids), *scalars(ids[-1] + 1)]


def matrices(size: int, order: int | None) -> list[Array]:
    """Positive definite: one as large as `size` allows, or a batch of the given order."""
    order = min(order or size, int(size**0.5))
    a = floats(size // order**2, order, order)
    # No product, which would leave OpenBLAS's threads spinning beside the contender's.
    a = a + a.swapaxes(1, 2) + 8 * order**0.5 * np.eye(order, dtype=F32)
    return [a[0] if len(a) == 1 else a]


def systems(size: int, order: int | None) -> list[Array]:
    (a,) = matrices(size, order)
    return [a, floats(*a.shape[:-1], 1)]


def speech(size: int) -> Array:
    """Noise that is switched on and off every 50 ms or so."""
    return floats(1, size) * (random().random(size // 800 + 1) < 0.4).repeat(800)[:size]


def stft_inputs(size: int, n_fft: int) -> list[Array]:
    return [speech(size), *scalars(n_fft, 160), np.hanning(n_fft).astype(F32), *scalars(n_fft)]


def row_splits(size: int) -> Array:
    """Rows of 0 to 20 values."""
    ends = random().integers(0, 21, size).cumsum()
    return np.concatenate([[0], ends[ends < size], [size]])


def ragged_strings(size: int, letters: str) -> list[Array]:
    words = np.array([letters[: 1 + i % 9] for i in range(size)], object)
    splits = row_splits(size)
    # onnxruntime-extensions takes the number of rows from the last input.
    return [*scalars(-1), words, splits, np.full(len(splits), "", object)]


def numpy_reduce(operation: np.ufunc, data: Array, ids: Array, mean: bool = False) -> Array:
    starts = np.concatenate([[0], np.flatnonzero(ids[1:] != ids[:-1]) + 1])
    result = operation.reduceat(data, starts)
    return result / np.diff(starts, append=len(ids))[:, None] if mean else result


def numpy_unsorted_sum(data: Array, ids: Array, count: Array) -> Array:
    result = np.zeros((count[0], data.shape[1]), F32)
    # numpy has a fast path for vectors.
    np.add.at(result.squeeze(1) if data.shape[1] == 1 else result, ids, data.squeeze())
    return result


def numpy_stft(pcm: Array, n_fft: Array, hop: Array, window: Array, _: Array) -> Array:
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(pcm[0], n_fft[0] // 2), n_fft[0])
    spectra = np.fft.rfft(frames[:: hop[0]] * window)
    return np.asarray(spectra.real**2 + spectra.imag**2)


def node(
    op_type: str, inputs: list[Array], outputs: list[Any], domain: str = "ai.onnx.contrib"
) -> tuple[bytes, Feeds]:
    feeds = {f"input{i}": value for i, value in enumerate(inputs)}
    return one_node_model(op_type, feeds, outputs, domain), feeds


def standard_stft(pcm: Array, n_fft: Array, hop: Array, window: Array, _: Array) -> Trial:
    """ONNX's STFT, which leaves the padding and the magnitude to other nodes."""
    signal = np.pad(pcm[0], n_fft[0] // 2).reshape(1, -1, 1)
    return run_model("", *node("STFT", [signal, np.array(hop[0]), window], [F32], domain=""))


def standard_inverse(a: Array) -> Trial:
    return run_model("", *node("Inverse", [a], [F32], domain="com.microsoft"))


class Operator(NamedTuple):
    name: str  # The op_type, then maybe a variant in brackets.
    inputs: Inputs
    outputs: list[Any]
    numpy: Callable[..., object] | None = None
    in_extensions: bool = True
    standard: Callable[..., Trial] | None = None

    def node(self, size: int) -> tuple[bytes, Feeds]:
        return node(self.name.partition("(")[0], self.inputs(size), self.outputs)


OPERATORS = [
    Operator("SegmentExtraction", lambda n: [sorted_ids(n) % 3], [I64, I64]),
    Operator(
        "NegPos", lambda n: [floats(n)], [F32, F32], lambda x: (np.minimum(x, 0), np.maximum(x, 0))
    ),
    Operator(
        "SplitSignalSegments",
        lambda n: [speech(n), *scalars(16_000, 25, 10), np.array([-40], F32)],
        [I64],
    ),
    Operator(
        "MergeSignalSegments",
        lambda n: [random().integers(1, 10, 2 * n).cumsum().reshape(n, 2), *scalars(5)],
        [I64],
    ),
    Operator("RaggedTensorToSparse", lambda n: [row_splits(n)], [I64, I64]),
    Operator(
        "RaggedTensorToDense",
        lambda n: [*scalars(-1), np.arange(n), *scalars(0), row_splits(n)],
        [I64],
    ),
]
for script, letters in {"ascii": "tokenizer", "cyrillic": "словарный"}.items():
    strings = partial(ragged_strings, letters=letters)
    OPERATORS.append(Operator(f"StringRaggedTensorToDense({script})", strings, [object]))
for n_fft in (400, 512):
    audio = partial(stft_inputs, n_fft=n_fft)
    OPERATORS.append(Operator(f"StftNorm({n_fft})", audio, [F32], numpy_stft, True, standard_stft))
for variant, width in {"values": 1, "rows": 64}.items():
    rows = partial(segments, width=width)
    OPERATORS += [
        Operator(f"Segment{name}({variant})", rows, [F32], twin, name == "Sum")
        for name, twin in {
            "Sum": partial(numpy_reduce, np.add),
            "Mean": partial(numpy_reduce, np.add, mean=True),
            "Max": partial(numpy_reduce, np.maximum),
            "Min": partial(numpy_reduce, np.minimum),
        }.items()
    ]
    rows = partial(unsorted_segments, width=width)
    OPERATORS.append(
        Operator(f"UnsortedSegmentSum({variant})", rows, [F32], numpy_unsorted_sum, False)
    )
for variant, order in {"single": None, "batch": 8}.items():
    squares, linalg = partial(matrices, order=order), np.linalg
    OPERATORS += [
        Operator(f"Inverse({variant})", squares, [F32], linalg.inv, not order, standard_inverse),
        Operator(f"Solve({variant})", partial(systems, order=order), [F32], linalg.solve, False),
        Operator(f"Cholesky({variant})", squares, [F32], linalg.cholesky, False),
        Operator(f"QR({variant})", squares, [F32] * 2, linalg.qr, False),
        Operator(f"SVD({variant})", squares, [F32] * 3, linalg.svd, False),
        Operator(f"Eigh({variant})", squares, [F32] * 2, linalg.eigh, False),
    ]


def contenders(operator: Operator, size: int) -> dict[str, Callable[[], Trial]]:
    def custom(library: str) -> Trial:
        return run_model(library, *operator.node(size))

    def floor() -> Trial:
        largest = max(operator.inputs(size), key=np.size)
        return run_model("", *node("Identity", [largest], [largest.dtype], domain=""))

    found: dict[str, Callable[[], Trial]] = {"ortx": partial(custom, "ortx")}
    if operator.in_extensions:
        found |= {"extensions": partial(custom, "extensions"), "floor": floor}
    if standard := operator.standard:
        found["onnxruntime"] = lambda: standard(*operator.inputs(size))
    if twin := operator.numpy:
        found["numpy"] = lambda: repeat(partial(twin, *operator.inputs(size)))
    return found


def first_run_memory(operator: Operator, size: int) -> Trial:
    model, feeds = operator.node(size)
    return best_of(
        memory=lambda: peak_memory(partial(open_session("ortx", model).run, None, feeds))
    )


def refusal() -> Trial:
    model, feeds = node("SegmentSum", [floats(1), *scalars(2**40)], [F32])
    session = open_session("ortx", model)

    def run() -> None:
        try:
            session.run(None, feeds)
        except Exception:
            return
        raise AssertionError("the output was not refused")

    return repeat(run)


# The work on a single matrix is cubic in its order.
LINEAR = [operator for operator in OPERATORS if "single" not in operator.name]


def worst_time_growth(figures: Figures) -> float:
    return max(
        figures[f"{name}/tenfold"]["ortx"]["own"] / figures[f"{name}/large"]["ortx"]["own"]
        for name, *_ in LINEAR
    )


def worst_memory_growth(figures: Figures) -> float:
    pairs = [figures[f"{name}/memory"] for name, *_ in LINEAR]
    # A rise of less than this is the session's own.
    return max(
        pair["ortx tenfold"]["memory"] / max(pair["ortx"]["memory"], 2**19) for pair in pairs
    )


suite = Suite("math")
for operator in OPERATORS:
    for label, size in SIZES.items():
        suite.case(f"{operator.name}/{label}", contenders(operator, size))
for operator in LINEAR:
    large, tenfold = SIZES["large"], 10 * SIZES["large"]
    suite.case(f"{operator.name}/tenfold", {"ortx": contenders(operator, tenfold)["ortx"]})
    suite.case(
        f"{operator.name}/memory",
        {
            "ortx": partial(first_run_memory, operator, large),
            "ortx tenfold": partial(first_run_memory, operator, tenfold),
        },
    )
suite.case("refusal", {"ortx": refusal})

EXTENSIONS = ["extensions"]
suite.target(
    "own time against extensions, large",
    "/large",
    at_least=4,
    peers=EXTENSIONS,
    metric="own",
    geomean=True,
)
suite.target("each, large", "/large", at_least=1.2, peers=EXTENSIONS, metric="own")
suite.target("own time, any size", "", at_least=1, peers=EXTENSIONS, metric="own")
suite.target("whole call, any size", "", at_least=1, peers=EXTENSIONS)
suite.target("against the twins, large", "/large", at_least=1, peers=["onnxruntime", "numpy"])
suite.limit("time for ten times the input, worst operator", worst_time_growth, at_most=20)
suite.limit("memory for ten times the input, worst operator", worst_memory_growth, at_most=12)
suite.limit(
    "seconds to refuse a segment id of 2^40", lambda f: f["refusal"]["ortx"]["call"], at_most=1e-3
)

if __name__ == "__main__":
    suite.main()
