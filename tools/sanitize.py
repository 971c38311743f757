"""Runs the tests on native code that is built with sanitizers. Other arguments go to pytest."""

import argparse
import os
import subprocess
import sys

from instrumented import ROOT, Build

_SUPPRESSED = ROOT / "tools/tsan.suppressions"
_EVERY_KERNEL = ["tests/test_concurrent_kernels.py", "tests/test_fuzz_findings.py"]
_HOST = ["tests/test_sdk.py", "tests/test_opaque_types.py", "tests/test_python_operators.py"]
_THREADS = (
    "tests/test_under_load.py::test_eight_threads_while_sessions_are_made_and_operators_redefined"
)
# Its program is not instrumented, and so can't load the libraries.
_CPP_HOST = "plugins/text/tests/test_attach_examples.py::test_embeddings_without_python"
QUICK_TESTS = {
    "address": [*_EVERY_KERNEL, *_HOST, "tests/test_every_operator.py"],
    "thread": [*_EVERY_KERNEL, _THREADS],
}
ALL_TESTS = {
    "address": [*QUICK_TESTS["address"], _THREADS, "tests/test_shape_inference.py", "plugins"],
    "thread": [*QUICK_TESTS["thread"], *_HOST, "plugins"],
}


def run_tests(build: Build, tests: list[str], pytest_arguments: list[str]) -> bool:
    environment = {
        # Python is not instrumented, so the runtime must come first; and it can only intercept
        # exceptions if the C++ library is there by then.
        "LD_PRELOAD": f"{build.runtime} libstdc++.so.6",
        # Python and ONNX Runtime free little at exit. The fuzzers look for leaks.
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1",
        "UBSAN_OPTIONS": "print_stacktrace=1",
        # The suppression hides ONNX Runtime's locks, so that its unlocks would look unpaired.
        "TSAN_OPTIONS": f"halt_on_error=1:report_mutex_bugs=0:suppressions='{_SUPPRESSED}'",
        "ORT_DISABLE_TELEMETRY": "1",
        # Threads of libraries that are not instrumented would look like races.
        "OPENBLAS_NUM_THREADS": "1",
        "TOKENIZERS_PARALLELISM": "false",
    }
    # A sanitizer's report must not be captured by a process that is about to end.
    command = [str(build.python), "-m", "pytest", "-q", "--capture=sys", f"--deselect={_CPP_HOST}"]
    result = subprocess.run(
        [*command, *(f"{ROOT}/{test}" for test in tests), *pytest_arguments],
        cwd=build.folder,
        env=os.environ | environment,
    )
    print(f"{build.folder.name}: pytest ended with status {result.returncode}", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--only", choices=ALL_TESTS)
    parser.add_argument("--quick", action="store_true", help="the part that CI runs")
    parser.add_argument("--no-build", action="store_true", help="use the last build")
    options, rest = parser.parse_known_args()

    passed = []
    for sanitizer, tests in (QUICK_TESTS if options.quick else ALL_TESTS).items():
        if options.only in (None, sanitizer):
            build = Build(sanitizer)
            if not options.no_build:
                build.install()
            passed.append(run_tests(build, tests, rest))
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
