"""Tokenizers in examples/cpp_host, where no Python converts the strings, beside `session.run`.

It needs ONNX Runtime's headers in the folder $ORTX_TEST_ORT_INCLUDE.
"""

import os
import shutil
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

from bench_tokenizers import BATCH, LINES, encoding, graph
from harness import ROOT, Suite
from trials import Trial, best_of

sys.path.append(str(ROOT / "tools"))
import corpus

HEADERS = os.environ.get("ORTX_TEST_ORT_INCLUDE", "")


@cache
def programs() -> Path:
    from cpp_host import build_cpp_host

    folder = ROOT / "build/bench/cpp_host"
    shutil.rmtree(folder, ignore_errors=True)
    return build_cpp_host(folder, Path(HEADERS))


def from_cpp(name: str, text: str) -> Trial:
    """Each round is a new process, so each starts with a cold cache."""
    folder, lines = programs(), corpus.lines(text, LINES[text])
    (folder / "model.onnx").write_bytes(graph("ortx", name, "ragged", False)[0])
    command = [folder / "run_text", folder / "bundle/libortx.so", folder / "model.onnx", "--time"]
    run = partial(subprocess.check_output, list(map(str, command)), input="\n".join(lines).encode())
    batches, size = len(lines) / BATCH, sum(len(line.encode()) for line in lines)
    return best_of(call=lambda: float(run()) / batches, bytes=lambda: size / batches)


def main() -> None:
    if not HEADERS:
        print("Skipped: set ORTX_TEST_ORT_INCLUDE to the folder that has onnxruntime_c_api.h.")
        return
    suite = Suite("cpp_host")
    for text in LINES:
        for name in ("gpt2", "bert", "xlmr"):
            contenders = {
                "ortx": partial(from_cpp, name, text),
                "ortx from Python": partial(encoding, "ortx", name, text, "ragged", False),
                "tokenizers": partial(encoding, "tokenizers", name, text, "ragged", False),
            }
            suite.case(f"{name}/{text}", contenders)
    suite.target("twice tokenizers 1.x", "", at_least=2)
    suite.main()


if __name__ == "__main__":
    main()
