"""Runs every benchmarks/bench_*.py, or the suites that are named."""

import argparse
import subprocess
import sys
from pathlib import Path


def main() -> None:
    scripts = sorted(Path(__file__).parent.glob("bench_*.py"))
    suites = {script.stem.removeprefix("bench_"): script for script in scripts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="*", help=f"any of: {', '.join(suites)}")
    names = parser.parse_args().suite or list(suites)
    if unknown := set(names) - set(suites):
        parser.error(f"no suite is called {', '.join(unknown)}; there are: {', '.join(suites)}")
    broken = []
    for name in names:
        print(f"\n== {name} ==", flush=True)
        if subprocess.run([sys.executable, suites[name]], check=False).returncode:
            broken.append(name)
    if broken:
        sys.exit(f"These suites did not finish: {', '.join(broken)}")


if __name__ == "__main__":
    main()
