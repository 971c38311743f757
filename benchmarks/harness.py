"""Runs a suite of cases, each contender in its own process on two threads.

    suite = Suite("example")
    suite.case("Upper/large", {"ortx": lambda: repeat(...), "peer": lambda: repeat(...)})
    suite.target("twice the fastest peer", "/large", at_least=2)
    suite.main()

A contender is a function that sets up a trial (see trials.py). Only that contender's process
calls it, so imports and inputs belong inside it. Contenders whose name starts with "ortx" run in
this environment, and the others in .venv-peers. They take turns in short rounds, so that a noisy
moment hits them all.
"""

import argparse
import json
import os
import re
import select
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import report
from report import Row, Verdict
from trials import ROUNDS, THREADS, Trial

ROOT = Path(__file__).resolve().parent.parent
PEERS_PYTHON = ROOT / ".venv-peers/bin/python"
PATIENCE_SECONDS = 120

Contenders = Mapping[str, Callable[[], Trial]]


class ContenderError(Exception):
    """A contender refused a case, crashed or hung."""


class Worker:
    """One contender's process. It is stopped between turns, because idle thread pools spin."""

    def __init__(self, contender: str) -> None:
        # A forced OpenBLAS kernel would slow numpy down.
        env = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
        env |= {f"{pool}_NUM_THREADS": str(THREADS) for pool in ("OMP", "OPENBLAS", "RAYON")}
        env |= {"ORT_DISABLE_TELEMETRY": "1", "TOKENIZERS_PARALLELISM": "true"}
        python = sys.executable if contender.startswith(report.OURS) else str(PEERS_PYTHON)
        self.process = subprocess.Popen(
            [python, sys.argv[0], "--worker", contender],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=env,
            text=True,
            # The system ends a stopped process group whose parent has died.
            preexec_fn=os.setpgrp,
        )

    def ask(self, *request: str | int) -> Any:
        process = self.process
        assert process.stdin and process.stdout
        process.send_signal(signal.SIGCONT)
        print(json.dumps(request), file=process.stdin, flush=True)
        if not select.select([process.stdout], [], [], PATIENCE_SECONDS)[0]:
            self.close()
            raise ContenderError(f"hung: no answer in {PATIENCE_SECONDS} s")
        line = process.stdout.readline()
        if not line:
            raise ContenderError(f"crashed: exit status {process.wait()}")
        process.send_signal(signal.SIGSTOP)
        answer, refusal = json.loads(line)
        if refusal:
            raise ContenderError(f"refused: {refusal}")
        return answer

    def close(self) -> None:
        self.process.kill()
        self.process.wait()


class Suite:
    def __init__(self, name: str) -> None:
        self.name = name
        self.cases: dict[str, Contenders] = {}
        self.judges: list[Callable[[Sequence[Row]], Verdict | None]] = []

    def case(self, name: str, contenders: Contenders) -> None:
        self.cases[name] = contenders

    def target(
        self,
        text: str,
        cases: str,
        *,
        at_least: float,
        peers: Sequence[str] | None = None,
        metric: str = "call",
        geomean: bool = False,
    ) -> None:
        """Ask for a lead over the fastest of `peers` (default: all) in the cases that match the
        regular expression `cases`: in each, or as a geometric mean."""
        self.judges.append(
            lambda rows: report.judge_lead(
                text,
                [row for row in rows if re.search(cases, row.case)],
                at_least,
                peers,
                metric,
                geomean,
            )
        )

    def limit(self, text: str, value: Callable[[report.Figures], float], *, at_most: float) -> None:
        """Bound any number that `value` computes from figures[case][contender][metric]."""
        self.judges.append(lambda rows: report.judge_limit(text, rows, value, at_most))

    def main(self) -> None:
        parser = argparse.ArgumentParser(description=f"Run the {self.name} benchmarks.")
        parser.add_argument("filter", nargs="?", default="", help="regular expression for cases")
        parser.add_argument("--worker", help=argparse.SUPPRESS)
        arguments = parser.parse_args()
        if arguments.worker:
            self._serve(arguments.worker)
            return
        if not PEERS_PYTHON.exists():
            parser.error("the peers are not installed; run `make bench`")
        names = [name for name in self.cases if re.search(arguments.filter, name)]
        if not names:
            parser.error(f"no case matches; there are: {', '.join(self.cases)}")
        workers: dict[str, Worker] = {}
        rows = []
        try:
            for name in names:
                rows.append(self._measure(name, workers))
                print(report.format_row(rows[-1], max(map(len, names))), flush=True)
        finally:
            for worker in workers.values():
                worker.close()
        verdicts = [verdict for judge in self.judges if (verdict := judge(rows))]
        print("", *map(report.format_verdict, verdicts), sep="\n")
        # A filtered run must not replace the figures of a whole one.
        stem = f"{self.name}.filtered" if arguments.filter else self.name
        report.save(ROOT / "build/bench" / f"{stem}.json", rows, verdicts)

    def _measure(self, case: str, workers: dict[str, Worker]) -> Row:
        row = Row(case)

        def ask_all(*request: str | int) -> dict[str, Any]:
            answers = {}
            for contender in self.cases[case]:
                if contender in row.failures:
                    continue
                if contender not in workers or workers[contender].process.poll() is not None:
                    workers[contender] = Worker(contender)
                try:
                    answers[contender] = workers[contender].ask(*request)
                except ContenderError as error:
                    row.failures[contender] = str(error)
            return answers

        runtimes = ask_all("prepare", case)
        if len(set(runtimes.values())) > 1:
            sys.exit(f"The contenders run different versions of onnxruntime: {runtimes}")
        for index in range(ROUNDS):
            ask_all("round", index)
        row.figures = ask_all("finish")
        return row

    def _serve(self, contender: str) -> None:
        # Whatever a contender prints must not be taken for an answer.
        answers = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)
        runtime = version("onnxruntime")
        trials: list[Trial] = []

        def handle(verb: str, argument: Any = None) -> object:
            if verb == "prepare":
                trials[:] = [self.cases[argument][contender]()]
                return runtime
            return trials[0].round(argument) if verb == "round" else trials.pop().figures()

        for line in sys.stdin:
            try:
                answer = [handle(*json.loads(line)), None]
            except Exception as error:
                answer = [None, " ".join(f"{type(error).__name__}: {error}".split())]
            print(json.dumps(answer), file=answers, flush=True)
