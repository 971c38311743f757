"""Python operators beside onnxruntime-extensions', and what ortx adds to starting a program."""

import itertools
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from harness import Suite
from trials import Trial, best_of, one_node_model, open_session, run_model

PACKAGES = {"ortx": "ortx_core", "extensions": "onnxruntime_extensions"}
NUMBERS = itertools.count()

START_UP = """
import time, numpy, onnxruntime
start = time.perf_counter()
import ortx_core
ortx_core.build(), ortx_core.build()
print(time.perf_counter() - start)
"""


def python_operator(library: str, make_input: Callable[[], Any]) -> Trial:
    x = make_input()
    if library == "floor":
        return run_model("", one_node_model("Identity", {"x": x}, [x.dtype], domain=""), {"x": x})
    package = import_module(PACKAGES[library])
    # onnxruntime-extensions can't redefine a name.
    name = f"Operator{next(NUMBERS)}"
    # Functions that take next to no time, so that what is timed is the way there and back.
    function: Callable[[Any], Any]
    if x.dtype == object:
        dtype, function = package.PyCustomOpDef.dt_string, lambda x: x
    else:
        dtype, function = package.PyCustomOpDef.dt_float, lambda x: x + 1
    package.onnx_op(op_type=name, inputs=[dtype], outputs=[dtype])(function)
    model = one_node_model(name, {"x": x}, [x.dtype])
    assert np.array_equal(open_session(library, model).run(None, {"x": x})[0], function(x))
    return run_model(library, model, {"x": x})


def start_up() -> Trial:
    return best_of(call=lambda: float(subprocess.check_output([sys.executable, "-c", START_UP])))


INPUTS: dict[str, Callable[[], Any]] = {
    "4 floats": lambda: np.arange(4, dtype=np.float32),
    "1,000,000 floats": lambda: np.arange(10**6, dtype=np.float32),
    "10,000 strings": lambda: np.array([f"line {n} " * (2 + n % 4) for n in range(10**4)], object),
    "10,000 Cyrillic": lambda: np.array([f"ряд {n} " * (2 + n % 4) for n in range(10**4)], object),
}

suite = Suite("python")
for case, make_input in INPUTS.items():
    names = (*PACKAGES, "floor")
    suite.case(case, {name: partial(python_operator, name, make_input) for name in names})
suite.case("import and build", {"ortx": start_up})
suite.target("a million floats", "000 floats", at_least=100)
suite.target("10,000 strings", "10,000 ", at_least=2)
suite.target("10,000 strings, own time", "10,000 ", at_least=2, metric="own")
suite.target("4 floats", "^4 floats", at_least=1)
suite.limit(
    "milliseconds for import and two builds",
    lambda figures: figures["import and build"]["ortx"]["call"] * 1000,
    at_most=50,
)

if __name__ == "__main__":
    suite.main()
