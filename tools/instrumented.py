"""Builds the core and the plugins with sanitizers, each build into an environment of its own."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROJECTS = {"core": ROOT} | {
    path.parent.name: path.parent for path in sorted(ROOT.glob("plugins/*/pyproject.toml"))
}

_IGNORED = ROOT / "tools/third_party.ignorelist"
_ALWAYS = ["-O1", "-gline-tables-only", "-fno-omit-frame-pointer"]
# Clang 14's own shared TSan crashes as it starts; GCC's has the same interface.
_RUNTIMES = {"address": "libclang_rt.asan-{machine}.so", "thread": "libtsan.so"}
_CXX_ONLY = {
    # The coverage counters let the fuzzers use this same build.
    "address": [
        "-fsanitize=undefined,fuzzer-no-link",
        "-fno-sanitize=vptr",
        f"-fsanitize-ignorelist={_IGNORED}",
        f"-fsanitize-coverage-ignorelist={_IGNORED}",
        "-fno-sanitize-recover=all",
        "-D_GLIBCXX_ASSERTIONS",
    ],
    "thread": ["-DORTX_THREAD_SANITIZER"],
}


def runtime_library(name: str) -> Path:
    """`name` may hold {machine}."""
    question = f"-print-file-name={name.format(machine=os.uname().machine)}"
    return Path(subprocess.check_output(["clang", question], text=True).strip())


class Build:
    """`sanitizer` is "address", which includes UBSan, or "thread"."""

    def __init__(self, sanitizer: str) -> None:
        self.folder = ROOT / "build" / f"sanitize-{sanitizer}"
        self.python = self.folder / "venv/bin/python"
        self.site = Path(sysconfig.get_path("purelib", vars={"base": self.folder / "venv"}))
        self.runtime = runtime_library(_RUNTIMES[sanitizer])
        # All the C is other people's: it gets no UBSan and no coverage.
        self.c_flags = [*_ALWAYS, f"-fsanitize={sanitizer}"]
        self.cxx_flags = [*self.c_flags, *_CXX_ONLY[sanitizer]]
        self.link_flags = [str(self.runtime), f"-Wl,-rpath,{self.runtime.parent}"]

    def install(self, projects: Iterable[str] = PROJECTS) -> None:
        if not self.python.exists():
            venv.create(self.folder / "venv", symlinks=True)
        # Other packages come from the running environment, whose editable hooks stay behind.
        (self.site / "others.pth").write_text(sysconfig.get_path("purelib"))
        shutil.copy(ROOT / "tools/instrumented_startup.py", self.site / "sitecustomize.py")
        for name in projects:
            print(f"Building {name} in {self.folder.relative_to(ROOT)}", flush=True)
            self._share_downloads(name)
            command = [sys.executable, "-m", "pip", "install", "--quiet", str(PROJECTS[name])]
            command += ["--no-build-isolation", "--no-deps", "--upgrade", f"--target={self.site}"]
            command += [f"-Cbuild-dir={self.folder / name}", *self._build_settings()]
            subprocess.run(command, env=os.environ | {"CC": "clang", "CXX": "clang++"}, check=True)

    def _build_settings(self) -> list[str]:
        flags = {"C": self.c_flags, "CXX": self.cxx_flags}
        flags |= {"SHARED_LINKER": self.link_flags, "MODULE_LINKER": self.link_flags}
        defined = [f"-Ccmake.define.CMAKE_{key}_FLAGS={' '.join(flags[key])}" for key in flags]
        return [*defined, "-Ccmake.build-type=Instrumented", "-Cinstall.strip=false"]

    def _share_downloads(self, name: str) -> None:
        """Fetching third-party sources takes longer than compiling them."""
        fetched, wanted = ROOT / "build" / name / "sdists", self.folder / name / "sdists"
        if fetched.exists() and not wanted.exists():
            wanted.parent.mkdir(exist_ok=True)
            wanted.symlink_to(fetched)
