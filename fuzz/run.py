"""Builds the fuzzers and runs them, one after another. docs/fuzzing.md has the rest."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path += map(str, [ROOT / "tools", ROOT / "tests", *ROOT.glob("plugins/*/tests")])

from instrumented import Build, runtime_library  # noqa: E402
from seeds import TARGETS, seeds  # noqa: E402

FOLDER = ROOT / "build/fuzz"
PROGRAMS = {"operators": ["operators.cc", "mutator.cc"], "host_formats": ["host_formats.cc"]}


def compile_programs(build):
    native = ROOT / "ortx_core/native"
    (host,) = build.site.glob("ortx_core/libortx_host*.so")
    # Coverage of the harness itself would only distract libFuzzer.
    flags = [*build.cxx_flags, "-fno-sanitize=fuzzer-no-link", "-std=c++17", "-Wall", "-Wextra"]
    flags += ["-Werror", "-Qunused-arguments"]
    flags += [f"-I{native / 'sdk/include'}", f"-I{native / 'host'}"]
    launcher = os.environ.get("CMAKE_CXX_COMPILER_LAUNCHER", "").split()
    for program, sources in PROGRAMS.items():
        objects = [FOLDER / f"{source}.o" for source in sources]
        for source, output in zip(sources, objects, strict=True):
            compiler = [*launcher, "clang++", *flags, "-c", ROOT / "fuzz" / source, "-o", output]
            subprocess.run(compiler, check=True)
        # -fsanitize=fuzzer would put libstdc++ ahead of ASan's runtime, which must come first.
        linker = ["clang++", *build.link_flags, "-rdynamic"]
        linker += [runtime_library("libclang_rt.fuzzer-{machine}.a")]
        linker += [*objects, host, f"-Wl,-rpath,{host.parent}", "-o", FOLDER / program]
        subprocess.run(linker, check=True)


def run_program(build, target, arguments, **keywords):
    program = FOLDER / (target if target in PROGRAMS else "operators")
    environment = {
        "ORTX_FUZZ_PLUGINS": ":".join(map(str, sorted(build.site.glob("*_plugin_*/libortx_*.so")))),
        "ORTX_MAX_OUTPUT_BYTES": str(16 << 20),
        "ASAN_OPTIONS": "handle_abort=1:quarantine_size_mb=32:malloc_context_size=8",
        "UBSAN_OPTIONS": "print_stacktrace=1",
    }
    command = [program, "-rss_limit_mb=2048", "-malloc_limit_mb=1024", *arguments]
    return subprocess.run(command, env=os.environ | environment, **keywords).returncode


def fuzz(build, target, limits, *, keeps_corpus):
    """Returns whether nothing was found."""
    folder = FOLDER / "targets" / target
    corpus, first, log = folder / "corpus", folder / "seeds", folder / "log"
    for each in (corpus, first):
        each.mkdir(parents=True, exist_ok=True)
    for stale in first.iterdir():
        stale.unlink()
    for number, seed in enumerate(seeds(target)):
        (first / str(number)).write_bytes(seed)

    arguments = [*limits, "-max_len=16384", "-print_final_stats=1", f"-artifact_prefix={folder}/"]
    with log.open("w") as file:
        status = run_program(
            build, target, arguments + [corpus] * keeps_corpus + [first], stderr=file
        )
    lines = log.read_text(errors="replace").splitlines()
    progress = [i for i, line in enumerate(lines) if re.match(r"#\d+\t", line)] or [0]
    print(f"{target}:", *lines[progress[-1] :][: None if status else 1], sep="\n", flush=True)
    return status == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"any of {', '.join(TARGETS)}; by default all")
    parser.add_argument("--minutes", type=float, default=10, help="for each target")
    parser.add_argument(
        "--runs", type=int, help="instead: so many, from the seeds and a fixed seed"
    )
    parser.add_argument("--replay", type=Path, help="instead: run one saved input")
    parser.add_argument("--no-build", action="store_true", help="use the last build")
    options = parser.parse_args()

    build = Build("address")
    if not options.no_build:
        FOLDER.mkdir(parents=True, exist_ok=True)
        build.install()
        compile_programs(build)
    if options.replay:
        return run_program(build, options.replay.parent.name, [options.replay])
    if options.runs:
        limits = [f"-runs={options.runs}", "-seed=1"]
    else:
        limits = [f"-max_total_time={options.minutes * 60:.0f}", "-entropic_scale_per_exec_time=1"]
    targets = options.targets or TARGETS
    clean = [fuzz(build, target, limits, keeps_corpus=not options.runs) for target in targets]
    return int(not all(clean))


if __name__ == "__main__":
    sys.exit(main())
