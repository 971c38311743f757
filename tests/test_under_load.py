"""Threads, signals, forks and exits. Each runs in a process of its own, which must end cleanly."""

import shutil

import onnxruntime as ort
import pytest
from building_blocks import floats, one_node, run_python

import ortx_core as core

MIXED = """
    import os, signal, threading, time
    def define(suffix):
        core.onnx_op(op_type="Suffix", inputs=[8], outputs=[8])(lambda x: x + suffix)
    define("!")
    model = parse('''g (string[N] x, string[1] p, string[1] r) => (string[N] y) {
        a = ai.onnx.contrib.StringRegexReplace(x, p, r)  b = ai.onnx.contrib.StringUpper(a)
        y = ai.onnx.contrib.Suffix(b) }''').SerializeToString()
    def run(session, n=0):
        feeds = {"x": strings(*[f"a{n}"] * 300), "p": strings(f"{n}|z"), "r": strings("b")}
        return set(session.run(None, feeds)[0])
    session = core.session(model)
"""


def test_eight_threads_while_sessions_are_made_and_operators_redefined():
    code = """
    from concurrent.futures import ThreadPoolExecutor
    def use(_):
        assert all(run(session, n) == {"AB!"} for n in range(150))
    def churn(_):
        for n in range(30):
            define("?")
            assert run(core.session(model)) == {"AB?"}
    with ThreadPoolExecutor(10) as pool:
        jobs = [pool.submit(job, 0) for job in [churn] * 2 + [use] * 8]
    print(sum(job.result() is None for job in jobs))
    """
    assert run_python(MIXED + code).stdout == "10\n"


def test_fork_after_use():
    code = """
    run(session)
    for _ in range(3):
        if (child := os.fork()) == 0:
            define("?")
            os._exit(0 if run(session) == {"AB!"} and run(core.session(model)) == {"AB?"} else 1)
        print(os.waitpid(child, 0)[1], run(session))
    """
    assert run_python(MIXED + code).stdout == "0 {'AB!'}\n" * 3


def test_ctrl_c_inside_a_python_operator():
    code = """
    import os, signal, time
    @core.onnx_op
    def Slow(x):
        if x[0]:
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(60)
        return x
    session = core.session(one_node("Slow"))
    try:
        try:
            session.run(None, {"x0": floats(1)})
        except Exception:
            time.sleep(1)
    except KeyboardInterrupt:
        print("interrupted", session.run(None, {"x0": floats(0)})[0])
    """
    assert run_python(code).stdout == "interrupted [0.]\n"


@pytest.mark.parametrize(
    "ending",
    [
        "run(session); cycle = [session]; cycle.append(cycle)",
        "import ctypes; ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))",
        "import atexit; atexit.register(run, session)",
    ],
)
def test_exit_with_live_sessions(ending):
    result = run_python(f"{MIXED}\n    {ending}\n    print('end')")
    assert (result.stdout, result.stderr) == ("end\n", "")


def test_exit_while_daemon_threads_are_inside_a_python_operator():
    code = """
    import threading, time
    entered = threading.Barrier(4)
    @core.onnx_op
    def Endless(x):
        entered.wait()
        while True:
            time.sleep(0.0001)
    session = core.session(one_node("Endless"), plugins=[])
    for _ in range(3):
        threading.Thread(target=session.run, args=(None, {"x0": floats(1)}), daemon=True).start()
    entered.wait()
    print("end")
    """
    result = run_python(code)
    assert (result.stdout, result.stderr) == ("end\n", "")


def test_ten_thousand_sessions_in_flat_memory():
    code = """
    def resident():
        return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    feeds = {"x": strings("a"), "p": strings("a"), "r": strings("b")}
    for n in range(10_000):
        if n == 1000:
            before = resident()
        options = ort.SessionOptions()
        options.intra_op_num_threads = 1
        core.session(model, options, plugins=["strings"]).run(None, feeds)
    print((resident() - before) / 9000)
    """
    assert float(run_python(MIXED + code).stdout) < 200  # Bytes for each session.


@pytest.mark.parametrize("change", ["upgrade", "remove"])
def test_a_plugin_changes_on_disk_after_build(sample, tmp_path, change):
    library = shutil.copy(sample.plugin.find_library(), tmp_path / "libortx_sample.so")
    plugin = core.Plugin("sample", library=library)
    plugin.operators = sample.plugin.operators
    path = core.build([plugin])
    library.unlink()  # As pip does, before it writes the new file.
    if change == "upgrade":
        library.write_bytes(b"another version")

    options = ort.SessionOptions()
    options.register_custom_ops_library(path)
    model = one_node("Scale", domain="test.sample").SerializeToString()
    for session in (ort.InferenceSession(model, options), core.session(model, plugins=[plugin])):
        assert session.run(None, {"x0": floats(1)}) == [2]
