"""Other custom-op libraries in our domains."""

import importlib.util
import shutil

import pytest
from building_blocks import one_node, run_python

import ortx_core as core
from ortx_core.host import HOST_PATH

PRELUDE = """
    import struct, zlib, onnxruntime_extensions
    library = onnxruntime_extensions.get_library_path()
"""


@pytest.fixture(autouse=True)
def extensions(need):
    need(importlib.util.find_spec("onnxruntime_extensions"), "install onnxruntime-extensions")


def test_their_decode_image_beside_our_string_operators():
    code = r"""
    def chunk(kind, data):
        checksum = struct.pack(">I", zlib.crc32(kind + data))
        return struct.pack(">I", len(data)) + kind + data + checksum
    png = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
    png += chunk(b"IDAT", zlib.compress(bytes([0, 10, 20, 30]))) + chunk(b"IEND", b"")
    model = parse('''g (uint8[N] png, string[M] x)
        => (uint8[?, ?, 3] bgr, string[M] up, string[M] low) {
        bgr = com.microsoft.extensions.DecodeImage(png)
        up = ai.onnx.contrib.StringUpper(x)  low = ai.onnx.contrib.StringLower(x) }''',
        com_microsoft_extensions=1)
    for _ in range(2):
        session = core.session(model, libraries=[library])
        results = session.run(None, {"png": np.frombuffer(png, np.uint8), "x": strings("aŁ")})
    print(*(result.tolist() for result in results))

    # The library still works on its own afterwards.
    options = ort.SessionOptions()
    options.register_custom_ops_library(library)
    direct = ort.InferenceSession(model.SerializeToString(), options)
    print(direct.run(["bgr"], {"png": np.frombuffer(png, np.uint8), "x": strings("a")})[0].tolist())
    """
    # Their StringLower leaves Ł as it is, so ours has outranked it.
    assert run_python(PRELUDE + code).stdout == "[[[30, 20, 10]]] ['AŁ'] ['ał']\n[[[30, 20, 10]]]\n"


def test_a_library_that_was_registered_directly_can_be_adopted():
    code = """
    ort.SessionOptions().register_custom_ops_library(library)
    session = core.session(one_node("StringUpper", [8], [8]), plugins=[], libraries=[library])
    print(session.run(None, {"x0": strings("a")})[0])
    """
    assert run_python(PRELUDE + code).stdout == "['A']\n"


def test_two_libraries_with_one_operator_are_an_error(tmp_path):
    code = f"""
    from ortx_core.bundling import write_bundle
    from pathlib import Path
    folders = [Path("{tmp_path}", name) for name in "ab"]
    for folder in folders:
        write_bundle(folder, ["math"])
    core.session(one_node("NegPos"), plugins=[], libraries=[f / "libortx.so" for f in folders])
    """
    stderr = run_python(code, check=False).stderr
    assert f"both {tmp_path}/a/libortx.so and {tmp_path}/b/libortx.so provide" in stderr


def test_what_is_no_custom_op_library(tmp_path):
    with pytest.raises(core.OrtxError, match="no custom-op library at"):
        core.build(libraries=[tmp_path / "missing.so"])
    (tmp_path / "text.so").write_text("text")
    shutil.copy(HOST_PATH, tmp_path / "other.so")
    for name, message in [
        ("text.so", "too short"),
        ("other.so", "does not export RegisterCustomOps"),
    ]:
        with pytest.raises(Exception, match=message):
            core.session(one_node("Identity", domain=""), libraries=[tmp_path / name])
