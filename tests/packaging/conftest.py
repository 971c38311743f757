import shutil
import sys
from pathlib import Path

import pytest
from building_blocks import ROOT, run_command


class Environment:
    """A new virtual environment outside the clone, with only pip in it."""

    def __init__(self, folder, python):
        self.folder = folder
        self.bin = folder / "venv" / "bin"
        run_command(python, "-m", "venv", folder / "venv")

    def run(self, program, *arguments, **keywords):
        return run_command(self.bin / program, *arguments, **{"cwd": self.folder, **keywords})

    def install(self, *arguments):
        self.run("pip", "install", "--find-links", ROOT / "dist", *arguments)

    def run_tests(self, *paths):
        """The clone's tests against what is installed here."""
        self.install("pytest")
        self.run("pytest", "-q", "-p", "no:cacheprovider", *(ROOT / path for path in paths))


def find_python(version):
    candidates = [shutil.which(f"python{version}")]
    if shutil.which("pyenv"):
        prefix = run_command("pyenv", "prefix", version, check=False).stdout.strip()
        candidates.append(prefix and Path(prefix, "bin", "python"))
    working = (c for c in candidates if c and not run_command(c, "-V", check=False).returncode)
    return next(working, None)


@pytest.fixture
def environment(tmp_path, need):
    need(list(ROOT.glob("dist/*.whl")), "run `make dist` first")

    def make(version=None):
        python = find_python(version) if version else sys.executable
        need(python, f"install Python {version}")
        return Environment(tmp_path, python)

    yield make
    shutil.rmtree(tmp_path)
