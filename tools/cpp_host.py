"""Builds examples/cpp_host against the installed ONNX Runtime, for tests and benchmarks."""

import subprocess
import sys
from pathlib import Path

import onnxruntime

from ortx_core.bundling import write_bundle

EXAMPLE = Path(__file__).parents[1] / "examples" / "cpp_host"


def build_cpp_host(folder: Path, ort_include: Path) -> Path:
    """Puts the programs in `folder`, and a bundle of every installed plugin in `folder/bundle`."""
    write_bundle(folder / "bundle")
    # The wheel has the library only under its full version.
    (library,) = Path(onnxruntime.__file__).parent.glob("capi/libonnxruntime.so.1.*")
    link = folder / "libonnxruntime.so.1"
    link.symlink_to(library)
    settings = {
        "ORTX_BUNDLE": folder / "bundle",
        "ONNXRUNTIME_INCLUDE": ort_include,
        "ONNXRUNTIME_LIBRARY": link,
        "CMAKE_CXX_FLAGS": "-O1 -Wall -Wextra -Werror",
    }
    cmake = [sys.executable, "-m", "cmake"]
    defines = [f"-D{name}={value}" for name, value in settings.items()]
    for arguments in (["-S", EXAMPLE, "-B", folder, *defines], ["--build", folder, "-j2"]):
        subprocess.run([*cmake, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    return folder
