"""Many processes: `SessionSpec`, fork and Ray."""

import importlib.util
import pickle
import sys
import threading

import onnxruntime as ort
import pytest
from building_blocks import ROOT, TESTS, floats, one_node, run_command, run_python

import ortx_core as core

POOL = """
import multiprocessing, sys, threading
import numpy as np, ortx_core as core
from building_blocks import parse, strings

def work(spec):
    return spec.open().run(None, {"x": strings("a")})[0].tolist()

if __name__ == "__main__":
    suffix = "!"
    @core.onnx_op
    def shout(x: core.Tensor[str]) -> core.Tensor[str]:
        return x + suffix

    unpicklable = threading.Lock()
    core.onnx_op(op_type="Unused")(lambda x, lock=unpicklable: x)

    spec = core.SessionSpec(parse('''g (string[N] x) => (string[N] y) {
        a = ai.onnx.contrib.StringUpper(x)  y = ai.onnx.contrib.Shout(a) }'''))
    work(spec)  # The children inherit a used host.
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        print(pool.map(work, [spec] * 3))
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(tmp_path, method):
    (tmp_path / "job.py").write_text(POOL)
    result = run_command(sys.executable, tmp_path / "job.py", method, PYTHONPATH=TESTS)
    assert result.stdout == "[['A!'], ['A!'], ['A!']]\n"


def test_a_spec_keeps_its_own_operators_and_options():
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    specs = []
    for factor in (2, 3, 4):
        core.onnx_op(op_type="Times")(lambda x, factor=factor: x * factor)
        specs.append(pickle.dumps(core.SessionSpec(one_node("Times"), sess_options=options)))
    sessions = [pickle.loads(spec).open() for spec in specs[:2]] + [core.session(one_node("Times"))]
    assert [session.run(None, {"x0": floats(1)})[0] for session in sessions] == [2, 3, 4]
    carried = sessions[0].get_session_options()
    assert carried.intra_op_num_threads == 1
    assert carried.graph_optimization_level == options.graph_optimization_level


def test_a_spec_of_a_model_in_onnx_runtimes_own_format(tmp_path):
    code = f"""
    import pickle
    core.onnx_op(op_type="Twice")(lambda x: x * 2)
    options = ort.SessionOptions()
    options.optimized_model_filepath = {str(tmp_path / "model.ort")!r}
    core.session(one_node("Twice"), options)
    spec = pickle.dumps(core.SessionSpec(options.optimized_model_filepath))
    core.onnx_op(op_type="Twice")(lambda x: x * 0)
    print(pickle.loads(spec).open().run(None, {{"x0": floats(1)}})[0])
    """
    assert run_python(code).stdout == "[2.]\n"


def test_an_operator_that_does_not_pickle_is_named():
    lock = threading.Lock()
    core.onnx_op(op_type="Locked")(lambda x: x * lock.locked())
    with pytest.raises(core.OrtxError, match=r"\(Locked\) can't be sent.*lock.*__init__"):
        core.SessionSpec(one_node("Locked"))


def test_the_ray_example(need):
    need(importlib.util.find_spec("ray"), "install ray[data]")
    job = ROOT / "examples/ray_batch/batch_job.py"
    result = run_command(sys.executable, job, RAY_USAGE_STATS_ENABLED=0)
    words = sum(2 + n % 3 for n in range(1000))
    assert f"1000 rows, {words} words\nfirst: LINE 0\n" in result.stdout
