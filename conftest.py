"""Fixtures for the tests of the core and of every plugin."""

import os
from pathlib import Path

import pytest

# ONNX Runtime's telemetry thread can hang a forked child at exit.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


@pytest.fixture(params=["native", "python"])
def backend(request):
    return request.param


@pytest.fixture(scope="session")
def need():
    """Skips a test for users who lack something outside the clone. CI must have it all."""

    def need(condition, reason):
        if not condition:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return need


@pytest.fixture(scope="session")
def hub_file(need):
    def hub_file(repository, filename):
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(repository, filename))
        except Exception as error:
            need(False, f"can't download {repository}/{filename}: {error}")

    return hub_file


@pytest.fixture(scope="session")
def extra_tokenizer(need):
    def extra_tokenizer(filename):
        folder = os.environ.get("ORTX_TEST_TOKENIZERS")
        need(folder, f"set ORTX_TEST_TOKENIZERS to a folder that has {filename}")
        return Path(folder, filename)

    return extra_tokenizer


@pytest.fixture(scope="session")
def ort_include(need):
    """The folder of ONNX Runtime's real headers, which its wheel lacks."""
    folder = os.environ.get("ORTX_TEST_ORT_INCLUDE")
    need(folder, "set ORTX_TEST_ORT_INCLUDE to the folder that has onnxruntime_c_api.h")
    return Path(folder)


@pytest.fixture(scope="session")
def cpp_host(ort_include, tmp_path_factory):
    """The folder of examples/cpp_host's programs; its `bundle` has every installed plugin."""
    from cpp_host import build_cpp_host

    return build_cpp_host(tmp_path_factory.mktemp("cpp_host"), ort_include)
