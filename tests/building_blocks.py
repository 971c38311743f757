"""Small models, libraries and processes for the core's tests."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, parser

from ortx_core.codegen.project import SDK

TESTS = Path(__file__).parent
ROOT = TESTS.parent
WARNINGS = ["-Wall", "-Wextra", "-Werror"]


def parse(graph, **opsets):
    """A model from ONNX's text syntax. Keywords are more domains, with _ for each dot."""
    domains = {"": 17, "ai.onnx.contrib": 1, **{k.replace("_", "."): v for k, v in opsets.items()}}
    imports = ", ".join(f'"{domain}": {version}' for domain, version in domains.items())
    return parser.parse_model(f"<ir_version: 8, opset_import: [{imports}]> {graph}")


def one_node(op_type, inputs=(TensorProto.FLOAT,), outputs=(TensorProto.FLOAT,), **keywords):
    """A model with the inputs x0, x1, ... and outputs y0, y1, ... of any shape."""
    domain = keywords.pop("domain", "ai.onnx.contrib")
    xs = [helper.make_tensor_value_info(f"x{i}", dtype, None) for i, dtype in enumerate(inputs)]
    ys = [helper.make_tensor_value_info(f"y{i}", dtype, None) for i, dtype in enumerate(outputs)]
    names = [x.name for x in xs], [y.name for y in ys]
    graph = helper.make_graph(
        [helper.make_node(op_type, *names, domain=domain, **keywords)], "g", xs, ys
    )
    opsets = [helper.make_opsetid(*pair) for pair in {domain: 1, "": 17}.items()]
    return helper.make_model(graph, ir_version=8, opset_imports=opsets)


def floats(*values):
    return np.array(values, np.float32)


def strings(*values):
    return np.array(values, object)


def compile_library(path, *sources, flags=()):
    is_c = str(sources[0]).endswith(".c")
    compiler = ["cc", "-std=c99", "-pedantic"] if is_c else ["c++", "-std=c++17"]
    includes = [f"-I{SDK / 'include'}", f"-I{path.parent}"]
    command = [*compiler, *WARNINGS, "-shared", "-fPIC", *includes, *flags, *sources, "-o", path]
    subprocess.run(command, check=True)
    return path


def run_command(*command, check=True, cwd=None, **environment):
    result = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        timeout=1800,
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
    )
    assert not check or result.returncode == 0, (
        f"{result.returncode}\n{result.stdout}{result.stderr}"
    )
    return result


def run_python(code, *, path=(), **keywords):
    """Runs code in a new process, which has numpy as np, onnxruntime as ort and these helpers."""
    prelude = "import numpy as np, onnxruntime as ort, ortx_core as core\n"
    prelude += "from building_blocks import floats, one_node, parse, strings\n"
    search = os.pathsep.join(map(str, [*path, TESTS]))
    code = prelude + textwrap.dedent(code)
    return run_command(sys.executable, "-c", code, PYTHONPATH=search, **keywords)


def ortx(*arguments, **keywords):
    return run_command(sys.executable, "-m", "ortx_core", *arguments, **keywords)


def install_fake(site, name, source, *, entry=None):
    """Makes `site` look as if the distribution `name` were installed there."""
    package = site / f"fake_{name}"
    package.mkdir(parents=True)
    imports = "import numpy as np\nfrom ortx_core import Plugin, Tensor\n"
    (package / "__init__.py").write_text(imports + textwrap.dedent(source))
    info = site / f"fake_{name}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: fake-{name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[ortx]\n{entry or name} = fake_{name}:plugin\n")
    return package
