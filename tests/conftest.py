import pytest
from building_blocks import TESTS, compile_library
from sample_plugin import declarations

from ortx_core.codegen.header import generate_header
from ortx_core.codegen.project import SDK


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The module of tests/sample_plugin, with its kernels compiled."""
    folder = tmp_path_factory.mktemp("sample")
    (folder / "operators.h").write_text(generate_header(declarations.plugin))
    sources = TESTS / "sample_plugin" / "kernels.cc", SDK / "src" / "plugin_entry.cc"
    declarations.plugin._library = str(compile_library(folder / "libortx_sample.so", *sources))
    return declarations
